// Package camera delivers the latest picture from a V4L2 device, an HTTP server
// or a folder that a camera writes to.
//
// Pictures are not decoded here, and never queue: one that has not been taken
// when the next comes is dropped. A source that fails is opened again until the
// camera is closed. The V4L2 code has run only against a fake, never a device.
package camera
