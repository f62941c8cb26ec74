package report

// The reasons of PortNotListening.
const (
	ReasonLoopbackOnly   Reason = "LoopbackOnly"   // the port is open on localhost alone
	ReasonOtherAddress   Reason = "OtherAddress"   // it is open on an address, or a family, that gets no traffic
	ReasonOtherProtocol  Reason = "OtherProtocol"  // it is open for TCP and not UDP, or the reverse
	ReasonOtherPort      Reason = "OtherPort"      // only other ports are open
	ReasonNothingListens Reason = "NothingListens" // no open port was found
)
