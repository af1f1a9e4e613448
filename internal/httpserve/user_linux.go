package httpserve

import (
	"encoding/binary"
	"net"
	"net/http"
	"net/netip"
	"strconv"

	"golang.org/x/sys/unix"
)

// LocalUser returns the id of the user who sent a request over loopback. It is empty if the kernel does not say.
func LocalUser(r *http.Request) string {
	server, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	if !isTCP || err != nil {
		return ""
	}
	found, err := lookUpSocket(client, server.AddrPort())
	closed := found.Inode == 0 // the kernel then names root
	if err != nil || closed || found.Header.Type != unix.SOCK_DIAG_BY_FAMILY || found.ID.ToPort == [2]byte{} {
		return ""
	}
	return strconv.FormatUint(uint64(found.UID), 10)
}

// socketID, socketQuery and socketAnswer are inet_diag_sockid, inet_diag_req_v2 and inet_diag_msg of sock_diag(7).
type socketID struct {
	FromPort, ToPort [2]byte
	From, To         [16]byte
	Interface        uint32
	Cookie           uint64
}

type socketQuery struct {
	Header           unix.NlMsghdr
	Family, Protocol uint8
	_                [2]byte
	States           uint32
	ID               socketID
}

type socketAnswer struct {
	Header     unix.NlMsghdr
	_          [4]byte
	ID         socketID
	_          [3]uint32
	UID, Inode uint32
}

// lookUpSocket asks for one socket. Reading /proc/net/tcp would list them all, and may skip one while others change.
func lookUpSocket(from, to netip.AddrPort) (answer socketAnswer, err error) {
	const anyState, anyCookie = 1<<32 - 1, 1<<64 - 1
	query := socketQuery{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: anyState, ID: socketID{Cookie: anyCookie}}
	if from.Addr().Unmap().Is4() {
		query.Family = unix.AF_INET
	}
	query.Header = unix.NlMsghdr{Len: uint32(binary.Size(query)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	binary.BigEndian.PutUint16(query.ID.FromPort[:], from.Port())
	binary.BigEndian.PutUint16(query.ID.ToPort[:], to.Port())
	copy(query.ID.From[:], from.Addr().Unmap().AsSlice())
	copy(query.ID.To[:], to.Addr().Unmap().AsSlice())
	message, _ := binary.Append(nil, binary.NativeEndian, query) // its size is fixed

	kernel, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return answer, err
	}
	defer unix.Close(kernel)
	if _, err := unix.Write(kernel, message); err != nil {
		return answer, err
	}
	reply := make([]byte, binary.Size(answer)) // what follows is cut off
	size, err := unix.Read(kernel, reply)
	if err == nil {
		_, err = binary.Decode(reply[:size], binary.NativeEndian, &answer)
	}
	return answer, err
}
