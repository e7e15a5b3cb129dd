package onnx

import "fmt"

// The field numbers of onnx.proto, each named for its message and its field.
const (
	modelIRVersion       = 1
	modelProducerName    = 2
	modelProducerVersion = 3
	modelGraph           = 7
	modelOpsetImport     = 8
	modelMetadata        = 14

	opsetDomain  = 1
	opsetVersion = 2

	entryKey   = 1
	entryValue = 2

	graphNode        = 1
	graphName        = 2
	graphInitializer = 5
	graphInput       = 11
	graphOutput      = 12

	nodeInput     = 1
	nodeOutput    = 2
	nodeOpType    = 4
	nodeAttribute = 5
	nodeDomain    = 7

	attributeName    = 1
	attributeFloat   = 2
	attributeInt     = 3
	attributeString  = 4
	attributeTensor  = 5
	attributeGraph   = 6
	attributeFloats  = 7
	attributeInts    = 8
	attributeStrings = 9
	attributeType    = 20

	tensorDims         = 1
	tensorDataType     = 2
	tensorFloatData    = 4
	tensorInt32Data    = 5
	tensorInt64Data    = 7
	tensorName         = 8
	tensorRawData      = 9
	tensorDoubleData   = 10
	tensorExternalData = 13
	tensorDataLocation = 14
	tensorSkimmed      = 1000 // our own: see skim

	valueInfoName   = 1
	valueInfoType   = 2
	typeTensor      = 1
	tensorTypeElem  = 1
	tensorTypeShape = 2
	shapeDim        = 1
	dimValue        = 1
	dimParam        = 2
)

// The values of AttributeProto.type.
const (
	holdsFloat  = 1
	holdsInt    = 2
	holdsString = 3
	holdsTensor = 4
	holdsGraph  = 5
	holdsFloats = 6
	holdsInts   = 7
)

// dataType is a TensorProto.DataType.
type dataType int64

const (
	float32Type  dataType = 1
	int32Type    dataType = 6
	int64Type    dataType = 7
	boolType     dataType = 9
	float16Type  dataType = 10
	float64Type  dataType = 11
	bfloat16Type dataType = 16
)

// widths has the bytes of each type that can be read.
var widths = map[dataType]int{float32Type: 4, int32Type: 4, int64Type: 8, boolType: 1, float16Type: 2, float64Type: 8, bfloat16Type: 2}

// real says whether the type is computed in float32.
func (t dataType) real() bool {
	return t == float32Type || t == float16Type || t == float64Type || t == bfloat16Type
}

func (t dataType) String() string {
	names := [...]string{
		"untyped", "float32", "uint8", "int8", "uint16", "int16", "int32", "int64", "string", "bool",
		"float16", "float64", "uint32", "uint64", "complex64", "complex128", "bfloat16",
	}
	if t >= 0 && int64(t) < int64(len(names)) {
		return names[t]
	}
	return fmt.Sprintf("data type %d", int64(t))
}
