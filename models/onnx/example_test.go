package onnx_test

import (
	"fmt"
	"log"

	"reefnode/models/onnx"
)

func Example() {
	difference := onnx.Layer{In: 2, Out: 1, Weights: []float32{1, -1}, Activation: "Relu"}
	model, err := onnx.Load(onnx.EncodeDense("difference", []onnx.Layer{difference}, nil))
	if err != nil {
		log.Fatal(err)
	}
	out := make([]float32, 2*model.Outputs())
	if err := model.NewSession().Run([]float32{5, 3, 1, 4}, out); err != nil {
		log.Fatal(err)
	}
	fmt.Println(out)
	// Output: [2 0]
}
