// Package console serves the web page that shows a survey and takes orders.
//
// Its owner publishes immutable [View]s, lends the map when asked, and receives
// [Action]s. Browsers poll for the latest, so nothing is ever queued for one, and
// no method waits on the network. A nil *Console is one that is switched off.
//
// Layers are predicted inside a browser's request, from a copy of the map. With
// nobody watching they cost nothing, and watching cannot change a survey.
package console
