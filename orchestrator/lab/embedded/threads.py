"""Whether anything in the lab has work to do, as the kernel sees it."""

import contextlib
import os
import threading

# These two of FRR's threads free memory, and pass on messages of features that we do not use.
_BYSTANDERS = (b"(RCU sweeper)", b"(zebra_opaque)")


class Threads:
    """Every thread in the lab's process namespace.

    A thread that has been sent a packet is runnable from that moment, however long it waits for a core.
    So if all are asleep and the kernel holds no packet, nothing is in flight.
    """

    def __init__(self) -> None:
        self._load = os.open("/proc/loadavg", os.O_RDONLY)
        self._backlog = os.open("/proc/net/softnet_stat", os.O_RDONLY)
        self._newest = b""
        self._stat: dict[int, int] = {}
        self._sorted_out = False
        # The process of each thread, by id.
        self.processes: dict[int, int] = {}

    def refresh(self) -> bool:
        """Take in the threads that have started since the last call. True if there were any."""
        newest = os.pread(self._load, 128, 0).split()[-1]
        if newest == self._newest:
            return False
        self._newest = newest
        self._sorted_out = False
        for process in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208 - Path is 5 times slower
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                self._take_in(int(process))
        return True

    def _take_in(self, process: int) -> None:
        for thread in map(int, os.listdir(f"/proc/{process}/task")):  # noqa: PTH208
            if thread not in self._stat:
                with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                    self._stat[thread] = os.open(f"/proc/{process}/task/{thread}/stat", os.O_RDONLY)
                    self.processes[thread] = process

    def is_awake(self, thread: int) -> bool:
        """A thread that has ended is forgotten."""
        try:
            stat = os.pread(self._stat[thread], 64, 0)
        except ProcessLookupError:
            os.close(self._stat.pop(thread))
            self.processes.pop(thread, None)
            # Its id may be in use again.
            self._newest = b""
            return False
        state = stat[stat.rindex(b")") + 2]
        if state in b"XZ":
            self.processes.pop(thread, None)
        return state not in b"SXZ"

    def any_awake(self) -> bool:
        """The caller aside."""
        caller, read = threading.get_native_id(), os.pread
        try:
            # Most are asleep, and this is the lab's hottest loop.
            doubtful = [each for each, stat in self._stat.items() if b") S " not in read(stat, 32, 0)]
        except ProcessLookupError:
            doubtful = list(self._stat)
        if any(self.is_awake(thread) for thread in doubtful if thread != caller):
            return True
        if not self._sorted_out:
            self._drop_bystanders()
        return False

    def _drop_bystanders(self) -> None:
        """A thread has its name once it has run."""
        self._sorted_out = True
        for thread, stat in list(self._stat.items()):
            with contextlib.suppress(ProcessLookupError):
                if any(name in os.pread(stat, 32, 0) for name in _BYSTANDERS):
                    os.close(self._stat.pop(thread))
                    self.processes.pop(thread, None)

    def processor_seconds(self) -> float:
        """What the threads that now exist have used."""
        ticks = 0
        for descriptor in self._stat.values():
            with contextlib.suppress(ProcessLookupError):
                ticks += sum(map(int, os.pread(descriptor, 512, 0).rpartition(b")")[2].split()[11:13]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def kernel_holds_packets(self) -> bool:
        """A busy kernel leaves packets for its own threads to deliver. The 12th column counts them."""
        rows = map(bytes.split, os.pread(self._backlog, 1 << 16, 0).splitlines())
        return any(len(row) > 11 and int(row[11], 16) for row in rows)
