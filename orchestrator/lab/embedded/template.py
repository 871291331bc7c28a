"""The process that labs are forked from. Loading the router's code takes longer than booting a small lab."""

import gc
import os
import signal
import socket
import traceback
from typing import NoReturn

from orchestrator.ios.grammar import grammar, starts
from orchestrator.lab.embedded import namespaces, service
from orchestrator.router.feature import feature_classes, handlers


def main(control: int) -> NoReturn:
    """Each request brings a lab's control socket and its log. The lab's first message is its pidfd."""
    # Most of what a lab makes lasts as long as it does, so collecting garbage often is a waste.
    gc.set_threshold(50_000)
    feature_classes()
    handlers()
    for mode in grammar().modes:
        starts(mode)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    requests = socket.socket(fileno=control)
    while descriptors := socket.recv_fds(requests, 1, 2)[1]:
        if namespaces.fork_as_init() == 0:
            requests.close()
            _be_a_lab(*descriptors)
        for each in descriptors:
            os.close(each)
    os._exit(0)


def _be_a_lab(control: int, log: int) -> NoReturn:
    try:
        for stream in (1, 2):
            os.dup2(log, stream)
        os.close(log)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        namespaces.leave_the_template()
        arrivals, itself = socket.socket(fileno=control), os.pidfd_open(os.getpid())
        socket.send_fds(arrivals, [b"."], [itself])
        os.close(itself)
        service.main(arrivals)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
