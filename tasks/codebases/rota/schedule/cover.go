package schedule

// applyCover hands the covered part of each shift to the stand-in.
func applyCover(shifts []Shift, cover Shift) []Shift {
	var result []Shift
	for _, shift := range shifts {
		if !shift.Overlaps(cover.Start, cover.End) {
			result = append(result, shift)
			continue
		}
		if shift.Start.Before(cover.Start) {
			result = append(result, shift.Clip(shift.Start, cover.Start))
		}
		result = append(result, cover.Clip(shift.Start, shift.End))
		if shift.End.After(cover.End) {
			result = append(result, shift.Clip(cover.End, shift.End))
		}
	}
	return result
}
