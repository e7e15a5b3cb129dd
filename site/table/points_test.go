package table

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const cpce = `"C:\codes.txt","C:\dive 1\a, b.JPG",30000,20000,17229,12918
149,7493,22890,25
3,2
3,1
1,1
3
15000,5000
0,0
30000,20000
"1","CCA","Notes","PHB"
"2","","Notes",""
"3","Ana","Notes",""
" "
`

func TestCPCe(t *testing.T) {
	got, err := parseCPCe("a.cpc", []byte(strings.ReplaceAll(cpce, "\n", " \r\n")))
	want := []Point{{`C:\dive 1\a, b.JPG`, 0.5, 0.25, false, "CCA", 10}, {`C:\dive 1\a, b.JPG`, 1, 1, false, "Ana", 12}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for size := range strings.Index(cpce, `"Ana"`) + 6 {
		if _, err := parseCPCe("a.cpc", []byte(cpce[:size])); err == nil {
			t.Errorf("took the first %d bytes for a whole file", size)
		}
	}
}

func FuzzCPCe(f *testing.F) {
	f.Add([]byte(cpce))
	f.Fuzz(func(t *testing.T, text []byte) {
		points, _ := parseCPCe("a.cpc", text)
		for _, p := range points {
			if !(min(p.X, p.Y) >= 0 && max(p.X, p.Y) <= 1) {
				t.Fatalf("%v is outside its photo", p)
			}
		}
	})
}

func TestPoints(t *testing.T) {
	for text, want := range map[string]any{
		"Name,Row,Column,Label code,Label ID,Annotator\na.jpg,10,20,CCA,7,kim\na.jpg,1,2,Ana,8,robot\na.jpg,1,2,,,\n": []Point{{"a.jpg", 20, 10, true, "CCA", 2}},
		"image;point;x_frac;y_frac;code\na.jpg;1;0,25;0,5;CCA\n":                                                      []Point{{"a.jpg", 0.25, 0.5, false, "CCA", 2}},
		"image,x_frac,y_frac,code\na.jpg,25,50,CCA\n":                                                                 "line 2: x_frac is 25",
		"Name,Row,Column,Label\na.jpg,\"1,024\",5,CCA\n":                                                              "thousands",
		"Name,Label\na.jpg,CCA\n":                                                                                     "Name, Row, Column and Label",
	} {
		path := filepath.Join(t.TempDir(), "points.csv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := ReadPoints(path)
		if cause, fails := want.(string); fails && (err == nil || !strings.Contains(err.Error(), cause)) || !fails && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}
