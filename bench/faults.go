package main

var faultMeasurements []measurement
