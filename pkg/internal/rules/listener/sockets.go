// Package listener judges whether the ready Pods of a Service accept what is sent
// to them. It asks through the snapshot, and what it cannot prove stays unknown.
package listener

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Socket is an address on which something in a Pod waits for traffic.
type Socket struct {
	Protocol corev1.Protocol
	// Address is the zero value if only the port is known.
	Address netip.Addr
	Port    int32
}

// String returns "127.0.0.1:8080/TCP", or "8080/TCP" for a socket on all addresses.
func (s Socket) String() string {
	if !s.Address.IsValid() || s.Address.IsUnspecified() {
		return fmt.Sprintf("%d/%s", s.Port, s.Protocol)
	}
	return fmt.Sprintf("%s/%s", s.Endpoint(), s.Protocol)
}

// Endpoint returns the address and the port.
func (s Socket) Endpoint() string { return netip.AddrPortFrom(s.Address, uint16(s.Port)).String() }

// Accepts reports whether traffic to an address arrives at the socket. One on "::"
// takes IPv4 too, unless it has an option that the tables do not show.
func (s Socket) Accepts(address netip.Addr) bool {
	return s.Address == address || s.Address == netip.IPv6Unspecified() ||
		s.Address == netip.IPv4Unspecified() && address.Is4()
}

// The kernel's numbers for the states of a socket. A bound UDP socket without a peer counts as closed.
const (
	stateListening = "0A"
	stateClosed    = "07"
)

const (
	localColumn = 1
	stateColumn = 3
)

func isHeading(columns []string) bool { return len(columns) > 0 && columns[0] == "sl" }

// Matters reports whether a line of the tables can bear on the result. A busy server has a
// line for every connection, which a reader can drop as it goes.
func Matters(line string) bool {
	columns := strings.Fields(line)
	if isHeading(columns) || len(columns) <= stateColumn {
		return len(columns) > 0
	}
	return columns[stateColumn] == stateListening || columns[stateColumn] == stateClosed
}

var errNotTables = errors.New("cat did not print the socket tables")

// ParseSockets reads /proc/net/tcp, tcp6, udp and udp6, printed one after the other.
// A kernel without IPv6 lacks two of them.
func ParseSockets(tables string) ([]Socket, error) {
	var sockets []Socket
	var protocol corev1.Protocol
	seen := map[corev1.Protocol]bool{}
	for line := range strings.Lines(tables) {
		columns := strings.Fields(line)
		switch {
		case len(columns) == 0:
		case isHeading(columns):
			protocol = protocolOfTable(columns)
			seen[protocol] = true
		case protocol == "" || len(columns) <= stateColumn:
			return nil, errNotTables
		case isWaiting(protocol, columns[stateColumn]):
			socket, err := parseSocket(protocol, columns[localColumn])
			if err != nil {
				return nil, errNotTables
			}
			sockets = append(sockets, socket)
		}
	}
	if !seen[corev1.ProtocolTCP] || !seen[corev1.ProtocolUDP] {
		return nil, errNotTables
	}
	slices.SortFunc(sockets, func(a, b Socket) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Protocol, b.Protocol), a.Address.Compare(b.Address))
	})
	return slices.Compact(sockets), nil
}

func protocolOfTable(heading []string) corev1.Protocol {
	if slices.Contains(heading, "drops") {
		return corev1.ProtocolUDP
	}
	return corev1.ProtocolTCP
}

func isWaiting(protocol corev1.Protocol, state string) bool {
	if protocol == corev1.ProtocolUDP {
		return state == stateClosed
	}
	return state == stateListening
}

// parseSocket reads "0100007F:1F90", in which each four bytes of the address are backwards.
func parseSocket(protocol corev1.Protocol, text string) (Socket, error) {
	addressText, portText, _ := strings.Cut(text, ":")
	port, err := strconv.ParseUint(portText, 16, 16)
	if err != nil {
		return Socket{}, err
	}
	bytes, err := hex.DecodeString(addressText)
	if err != nil {
		return Socket{}, err
	}
	address, ok := netip.AddrFromSlice(reverseWords(bytes))
	if !ok {
		return Socket{}, errNotTables
	}
	return Socket{Protocol: protocol, Address: address.Unmap(), Port: int32(port)}, nil
}

func reverseWords(bytes []byte) []byte {
	for word := range slices.Chunk(bytes, 4) {
		slices.Reverse(word)
	}
	return bytes
}

// asBigEndian returns an address as parseSocket would misread it from a big-endian Node, such as s390x.
func asBigEndian(address netip.Addr) netip.Addr {
	misread, _ := netip.AddrFromSlice(reverseWords(address.AsSlice()))
	return misread
}
