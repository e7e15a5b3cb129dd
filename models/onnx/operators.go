package onnx

import (
	"math"

	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
)

// operator says how many inputs a node takes, and turns it into steps.
type operator struct {
	least, most int
	lower       func(*call) value
}

const many = 1 << 12

func plus(a, b float64) float64    { return a + b }
func larger(a, b float64) float64  { return max(a, b) }
func smaller(a, b float64) float64 { return min(a, b) }
func times(a, b float64) float64   { return a * b }

// operators is filled by init, since If and Mean look in it.
var operators map[string]operator

func init() {
	operators = map[string]operator{
		"Gemm":          {2, 3, lowerGemm},
		"MatMul":        {2, 2, lowerMatMul},
		"Einsum":        {1, 2, lowerEinsum},
		"Conv":          {2, 3, lowerConv},
		"ConvTranspose": {2, 3, lowerConvTranspose},

		"MaxPool":           pool(compute.Largest),
		"AveragePool":       pool(compute.Mean),
		"GlobalMaxPool":     globalPool((*compiler).largest),
		"GlobalAveragePool": globalPool((*compiler).mean),
		"ReduceSum":         reduce(func(c *compiler, x value, axes []int) value { return c.sum(x, axes, 1) }, 0),
		"ReduceMean":        reduce((*compiler).mean, math.NaN()),
		"ReduceMax":         reduce((*compiler).largest, math.Inf(-1)),
		"ReduceMin":         reduce(folding(smaller), math.Inf(1)),
		"ReduceProd":        reduce(folding(times), 1),
		"ReduceL1":          reduce((*compiler).sumOfSizes, 0),
		"ReduceL2":          reduce((*compiler).length, 0),
		"ReduceSumSquare":   reduce((*compiler).sumOfSquares, 0),

		"BatchNormalization":    {5, 5, lowerBatchNorm},
		"LayerNormalization":    {2, 3, lowerLayerNorm},
		"InstanceNormalization": {3, 3, lowerInstanceNorm},
		"GroupNormalization":    {3, 3, lowerGroupNorm},
		"LpNormalization":       {1, 1, lowerLpNorm},
		"LRN":                   {1, 1, lowerLRN},

		"Add":  arithmetic(kernel.Add, 2, 2, plus),
		"Sub":  arithmetic(kernel.Subtract, 2, 2, func(a, b float64) float64 { return a - b }),
		"Mul":  arithmetic(kernel.Multiply, 2, 2, times),
		"Div":  arithmetic(kernel.Divide, 2, 2, func(a, b float64) float64 { return a / b }),
		"Sum":  arithmetic(kernel.Add, 1, many, plus),
		"Mean": {1, many, lowerMean},
		"Max":  extreme(larger),
		"Min":  extreme(smaller),
		"Pow":  {2, 2, lowerPow},
		"Mod":  {2, 2, lowerMod},

		"Equal":          test(2, func(a, b float64) bool { return a == b }),
		"Less":           test(2, func(a, b float64) bool { return a < b }),
		"LessOrEqual":    test(2, func(a, b float64) bool { return a <= b }),
		"Greater":        test(2, func(a, b float64) bool { return a > b }),
		"GreaterOrEqual": test(2, func(a, b float64) bool { return a >= b }),
		"And":            test(2, func(a, b float64) bool { return a != 0 && b != 0 }),
		"Or":             test(2, func(a, b float64) bool { return a != 0 || b != 0 }),
		"Not":            test(1, func(a, _ float64) bool { return a == 0 }),
		"IsNaN":          test(1, func(a, _ float64) bool { return math.IsNaN(a) }),
		"Where":          {3, 3, lowerWhere},

		"Relu":        {1, 1, func(c *call) value { return c.clip(0, math.Inf(1)) }},
		"Clip":        {1, 3, lowerClip},
		"LeakyRelu":   {1, 1, func(c *call) value { return c.activate(kernel.Leaky(c.float("alpha", 0.01))) }},
		"PRelu":       {2, 2, lowerPRelu},
		"Elu":         {1, 1, func(c *call) value { return c.elu(c.float("alpha", 1), 1) }},
		"Selu":        {1, 1, lowerSelu},
		"Celu":        {1, 1, lowerCelu},
		"Gelu":        {1, 1, lowerGelu},
		"Sigmoid":     activation(kernel.Logistic),
		"Tanh":        activation(kernel.Tanh),
		"Erf":         activation(kernel.Erf),
		"HardSigmoid": {1, 1, func(c *call) value { return c.activate(hardSigmoid(c)) }},
		"HardSwish":   activation(kernel.Ramp(1./6, 0.5).Gated()),
		"Softplus":    {1, 1, func(c *call) value { return c.softplus(c.real(0)) }},
		"Softsign":    {1, 1, lowerSoftsign},
		"Mish":        {1, 1, lowerMish},
		"Softmax":     {1, 1, lowerSoftmax},
		"LogSoftmax":  {1, 1, lowerLogSoftmax},

		"Exp":        {1, 1, func(c *call) value { return c.exp(c.real(0)) }},
		"Sqrt":       {1, 1, func(c *call) value { return c.sqrt(c.real(0)) }},
		"Reciprocal": {1, 1, func(c *call) value { return c.divide(scalar(1), c.real(0)) }},
		"Log":        function(math.Log),
		"Abs":        {1, 1, func(c *call) value { return c.abs(c.in[0]) }},
		"Neg":        {1, 1, lowerNeg},
		"Sign":       function(sign),
		"Floor":      function(math.Floor),
		"Ceil":       function(math.Ceil),
		"Round":      function(math.RoundToEven),
		"Sin":        function(math.Sin),
		"Cos":        function(math.Cos),

		"Shape":     {1, 1, lowerShape},
		"Size":      {1, 1, func(c *call) value { return c.sizesOf([]int{c.logicalCount(c.in[0].axes)}) }},
		"Reshape":   {2, 2, lowerReshape},
		"Flatten":   {1, 1, lowerFlatten},
		"Squeeze":   {1, 2, lowerSqueeze},
		"Unsqueeze": {1, 2, lowerUnsqueeze},
		"Transpose": {1, 1, lowerTranspose},
		"Expand":    {2, 2, lowerExpand},
		"Tile":      {2, 2, lowerTile},
		"Slice":     {1, 5, lowerSlice},
		"Split":     {1, 2, lowerSplit},
		"Concat":    {1, many, lowerConcat},
		"Gather":    {2, 2, lowerGather},
		"GatherND":  {2, 2, lowerGatherND},
		"Pad":       {1, 4, lowerPad},
		"Resize":    {1, 4, lowerResize},

		"SplitToSequence": {1, 2, lowerSplitToSequence},
		"SequenceAt":      {2, 2, lowerSequenceAt},

		"Constant":        {0, 0, lowerConstant},
		"ConstantOfShape": {1, 1, lowerConstantOfShape},
		"Range":           {3, 3, lowerRange},
		"Identity":        {1, 1, lowerIdentity},
		"Dropout":         {1, 3, lowerDropout},
		"Cast":            {1, 1, func(c *call) value { return c.cast(dataType(c.int("to", 0))) }},
		"CastLike":        {2, 2, func(c *call) value { return c.cast(c.in[1].elem) }},
		"If":              {1, 1, lowerIf},

		"ai.onnx.ml.Scaler":                {1, 1, lowerScaler},
		"ai.onnx.ml.Normalizer":            {1, 1, lowerNormalizer},
		"ai.onnx.ml.ArrayFeatureExtractor": {2, 2, func(c *call) value { return c.gather(-1) }},
		zipMap:                             {1, 1, lowerZipMap},
	}
}
