package whole

import "golang.org/x/sys/windows"

// Free is the space on a folder's disk, in bytes, for this user.
func Free(dir string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}
