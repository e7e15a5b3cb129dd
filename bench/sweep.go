package main

var commandMeasurements []measurement
