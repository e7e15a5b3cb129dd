package node

// RunWith is Run, with a test's hand on the worker.
var RunWith = run
