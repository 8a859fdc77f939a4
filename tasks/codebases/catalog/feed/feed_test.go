package feed

import (
	"strings"
	"testing"
)

const header = "sku,name,category,tags,variant,cents,stock\n"

func TestRowsWithOneSKUBecomeVariants(t *testing.T) {
	got, err := Read(strings.NewReader(header + "m-1,Mug,cups,,small,900,1\nM-1,Mug,cups,,large,1200,2\n"))
	if err != nil || len(got) != 1 || len(got[0].Variants) != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadNumberNamesItsRow(t *testing.T) {
	_, err := Read(strings.NewReader(header + "M-1,Mug,cups,,small,9.00,1\n"))
	if err == nil || !strings.Contains(err.Error(), "row 2") {
		t.Errorf("got %v", err)
	}
}
