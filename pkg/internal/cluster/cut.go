package cluster

import (
	"google.golang.org/protobuf/encoding/protowire"
)

// cut says which fields of a message to drop, or to look into. Building them only
// for ingest.Trim to throw away took half the time of decoding a Pod.
type cut struct {
	inside map[protowire.Number]*cut
}

var (
	drop        = &cut{}
	cutMetadata = &cut{inside: map[protowire.Number]*cut{17: drop}} // managedFields
	// volumeMounts, securityContext
	cutContainer = &cut{inside: map[protowire.Number]*cut{9: drop, 15: drop}}
	// containers, securityContext, affinity, initContainers, tolerations
	cutPodSpec = &cut{inside: map[protowire.Number]*cut{2: cutContainer, 14: drop, 18: drop, 20: cutContainer, 22: drop}}
	cutPod     = &cut{inside: map[protowire.Number]*cut{1: cutMetadata, 2: cutPodSpec}}
	cutAny     = &cut{inside: map[protowire.Number]*cut{1: cutMetadata}}
)

// apply shortens a message in place. From a field that does not parse, it leaves the rest to the decoder.
func (c *cut) apply(message []byte) []byte {
	kept := message[:0]
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return append(kept, message...)
		}
		field, rule := message[:length], c.inside[number]
		message = message[length:]
		if rule == nil || kind != protowire.BytesType {
			kept = append(kept, field...)
			continue
		}
		value, _ := protowire.ConsumeBytes(field[protowire.SizeTag(number):])
		if rule.inside != nil {
			kept = protowire.AppendBytes(protowire.AppendTag(kept, number, kind), rule.apply(value))
		}
	}
	return kept
}
