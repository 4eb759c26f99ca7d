"""Two small programs, run with `python -I -S`, so they use the standard library only.

`keep` makes the namespaces and hands out sockets from inside them. `launch` runs a command there.
Both end when the harness does, however it ends: they wait on something that only the harness holds open.
"""

import ctypes
import errno
import fcntl
import os
import shutil
import signal
import socket
import struct
import sys
import threading
from contextlib import suppress

MOUNTS, USERS, PROCESSES, NETWORK = 0x20000, 0x10000000, 0x20000000, 0x40000000
MS_NOSUID_NODEV_NOEXEC, MS_BIND, MS_REC, MS_PRIVATE = 0xE, 0x1000, 0x4000, 0x40000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
RTM_NEWROUTE, NLM_REQUEST_ACK_CREATE, RTA_OIF = 24, 0x405, 4
RT_TABLE_LOCAL, RTPROT_BOOT, RT_SCOPE_HOST, RTN_LOCAL = 255, 3, 254, 2

# Look-ups must come to our name server, and not leave through a resolver's Unix socket.
RESOLVER_FILES = {
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
    "/var/run/nscd/socket": "",
}


def call(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def write(path: str, text: str) -> None:
    with open(path, "w") as file:
        file.write(text)


def isolate(folder: str) -> None:
    if sys.platform != "linux":
        raise OSError(errno.ENOSYS, "this system is not Linux")
    user, group = os.geteuid(), os.getegid()
    call("unshare", USERS | NETWORK | MOUNTS)
    write("/proc/self/setgroups", "deny")
    write("/proc/self/uid_map", f"{user} {user} 1")
    write("/proc/self/gid_map", f"{group} {group} 1")
    call("mount", None, b"/", None, MS_REC | MS_PRIVATE, None)
    for path, text in RESOLVER_FILES.items():
        if os.path.exists(path):
            write(ours := f"{folder}/{os.path.basename(path)}", text)
            call("mount", os.fsencode(ours), path.encode(), None, MS_BIND, None)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    route_to_loopback(socket.AF_INET)
    with suppress(OSError):  # The kernel may have no IPv6.
        route_to_loopback(socket.AF_INET6)


def route_to_loopback(family: int) -> None:
    """`ip route add local default dev lo`: a connection to any address arrives at our listeners, and is seen."""
    route = struct.pack("8BI", family, 0, 0, 0, RT_TABLE_LOCAL, RTPROT_BOOT, RT_SCOPE_HOST, RTN_LOCAL, 0)
    route += struct.pack("HHI", 8, RTA_OIF, socket.if_nametoindex("lo"))
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW) as kernel:
        kernel.send(struct.pack("IHHII", 16 + len(route), RTM_NEWROUTE, NLM_REQUEST_ACK_CREATE, 1, 0) + route)
        if code := -struct.unpack_from("i", kernel.recv(4096), 16)[0]:
            raise OSError(code, f"adding a route: {os.strerror(code)}")


def keep(folder: str) -> None:
    """Standard input is a socket to the harness. The folder goes when that closes."""
    harness = socket.socket(fileno=0)
    with suppress(ConnectionError):
        try:
            isolate(f"{folder}/run")
        except OSError as error:
            harness.sendall(str(error.strerror).encode())
        else:
            harness.sendall(b"+")
        while request := harness.recv(2):
            try:
                made = socket.socket(*request)
            except OSError:
                harness.sendall(b"-")
                continue
            with made:
                socket.send_fds(harness, [b"+"], [made.fileno()])
    # Each launcher holds a shared lock until its processes are gone, and they may write until then.
    with suppress(OSError):
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)
    shutil.rmtree(folder, ignore_errors=True)


def launch(folder: str, keeper: str, *command: str) -> None:
    """`keeper` is the process whose namespaces to join, or "-" for none."""
    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_SH)
    if keeper != "-":
        directory = os.getcwd()
        for namespace in [os.open(f"/proc/{keeper}/ns/{name}", os.O_RDONLY) for name in ("user", "net", "mnt")]:
            call("setns", namespace, 0)
        os.chdir(directory)
        call("unshare", PROCESSES | MOUNTS)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    leader = os.fork()
    if leader == 0:
        lead(folder, command, lock)
    let_go_of_pipes(lock)
    signal.signal(signal.SIGTERM, lambda *_: os.kill(leader, signal.SIGKILL))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    status = os.waitpid(leader, 0)[1]
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    exit_as(status)


def lead(folder: str, command: tuple[str, ...], lock: int) -> None:
    """The command's parent. In a PID namespace it is process 1, so its end is the end of every descendant."""
    os.setsid()
    if os.getpid() == 1:
        with suppress(OSError):  # Containers forbid it, and most programs do without.
            call("mount", b"proc", b"/proc", b"proc", MS_NOSUID_NODEV_NOEXEC, None)
    try:
        child = os.posix_spawnp(
            command[0], command, os.environ, setsigmask=(), setsigdef=(signal.SIGPIPE, signal.SIGXFSZ)
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(127)
    let_go_of_pipes(lock)
    threading.Thread(target=end_with_harness, args=(folder,), daemon=True).start()
    while (ended := os.wait())[0] != child:
        pass
    exit_as(ended[1])


def end_with_harness(folder: str) -> None:
    try:
        lifeline = os.open(f"{folder}/run/lifeline", os.O_RDONLY | os.O_NONBLOCK)
        os.set_blocking(lifeline, True)
        os.read(lifeline, 1)
    finally:
        os.killpg(0, signal.SIGKILL)
        os._exit(1)


def let_go_of_pipes(lock: int) -> None:
    """So that the harness sees the end of the command's output. Inherited descriptors come before `lock`."""
    os.closerange(0, lock)


def exit_as(status: int) -> None:
    code = os.waitstatus_to_exitcode(status)
    os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    keep(sys.argv[2]) if sys.argv[1] == "keep" else launch(*sys.argv[2:])
