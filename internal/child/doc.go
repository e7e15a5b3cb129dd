// Package child talks to a user's program, a line at a time, over its standard
// input and output. Its standard error is ours.
//
// Nothing that the program does can hold the caller past a time limit, or use
// more than a line's worth of its memory. Errors are phrases that follow the
// program's name, such as "gave no answer within 15s".
package child
