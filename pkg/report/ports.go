package report

// The reasons under NamedPortUnresolved and TargetPortUndeclared.
const (
	// ReasonOptionalPort is an empty port that may belong to a feature which is off.
	ReasonOptionalPort Reason = "OptionalPort"
	// ReasonProtocolDiffers is a target that the Pods declare for another protocol.
	ReasonProtocolDiffers Reason = "ProtocolDiffers"
	// ReasonNotAProductPort is a target that the ECK product behind the Service does not have.
	ReasonNotAProductPort Reason = "NotAProductPort"
)
