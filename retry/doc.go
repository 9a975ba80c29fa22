// Package retry repeats calls to other people's services without repeating
// their effects and without piling on to an outage.
//
// An attempt ends in an [Outcome], which says whether the request can have
// arrived. [Backoff] spaces retries with full jitter, a [Budget] keeps them a
// fraction of the real traffic, and a [Breaker] stops them while the other side
// is down. Each works on its own, reads no clock, and is safe for concurrent
// use. [Do] puts them together for calls made in process.
//
// The package depends on the standard library only.
package retry
