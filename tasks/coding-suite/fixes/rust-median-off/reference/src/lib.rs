//! Summaries of sensor readings, which may be any `i32`.

/// The middle reading, or the mean of the two middle ones. `None` if there are no readings.
pub fn median(readings: &[i32]) -> Option<f64> {
    if readings.is_empty() {
        return None;
    }
    let mut sorted = readings.to_vec();
    sorted.sort_unstable();
    let middle = sorted.len() / 2;
    if sorted.len() % 2 == 1 {
        return Some(f64::from(sorted[middle]));
    }
    Some((f64::from(sorted[middle - 1]) + f64::from(sorted[middle])) / 2.0)
}

/// How far the highest reading is above the lowest. `None` if there are no readings.
pub fn spread(readings: &[i32]) -> Option<u32> {
    Some(readings.iter().max()?.abs_diff(*readings.iter().min()?))
}
