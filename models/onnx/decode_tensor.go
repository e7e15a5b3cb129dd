package onnx

func (r *reader) tensor(in field) *tensor {
	t := &tensor{}
	var raw []byte
	for f := range r.message(in) {
		switch f.number {
		case tensorName:
			t.name = r.string(f)
		case tensorDims:
			t.dims = r.appendInts(t.dims, f)
		case tensorDataType:
			t.elem = dataType(r.int(f))
		case tensorRawData:
			raw = r.bytes(f)
		case tensorFloatData:
			t.data = r.appendFloats(t.data, f)
		case tensorDoubleData:
			t.data = append(t.data, r.bytes(f)...)
		case tensorSkimmed:
			t.skimmed = r.appendInts(nil, f)
		case tensorInt32Data, tensorInt64Data:
			t.ints = r.appendInts(t.ints, f)
		case tensorExternalData:
			if t.where == nil {
				t.where = map[string]string{}
			}
			r.entry(f, t.where)
		case tensorDataLocation:
			t.external = r.int(f) != 0
		}
	}
	if len(raw) > 0 {
		t.data = raw
	}
	return t
}

func (r *reader) port(in field) port {
	var p port
	for f := range r.message(in) {
		switch f.number {
		case valueInfoName:
			p.name = r.string(f)
		case valueInfoType:
			for kind := range r.message(f) {
				if kind.number == typeTensor {
					r.tensorType(kind, &p)
				}
			}
		}
	}
	return p
}

func (r *reader) tensorType(in field, p *port) {
	for f := range r.message(in) {
		switch f.number {
		case tensorTypeElem:
			p.elem = dataType(r.int(f))
		case tensorTypeShape:
			for axis := range r.message(f) {
				if axis.number == shapeDim {
					p.dims = append(p.dims, r.dim(axis))
				}
			}
		}
	}
}

func (r *reader) dim(in field) dim {
	var d dim
	for f := range r.message(in) {
		switch f.number {
		case dimValue:
			d.size = r.int(f)
		case dimParam:
			d.name = r.string(f)
		}
	}
	return d
}
