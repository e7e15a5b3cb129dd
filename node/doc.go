// Package node is the onboard process. [Core] joins the drivers' protocols to
// the survey loop, and [Worker] does the loop's slow jobs; both are free of
// clocks, ports and disks, and the simulator drives them as they are. [Run]
// gives them the real ones.
//
// In Run one goroutine steps the loop, a second owns the map, and a third
// commits records, so neither a refit nor a slow card delays a safety action. A
// link is stepped with the loop, and shares only what has been committed. A
// camera adds one to examine frames, and one to store them.
package node
