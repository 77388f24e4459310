"""Usage: unblocked.py pipe|socket COMMAND...

Runs a command on a stdin and a stdout that do not block, and that are at first empty and full.
"""

import os
import socket
import subprocess
import sys
import threading
import time


def channel():
    if sys.argv[1] == "pipe":
        return os.pipe()
    return tuple(end.detach() for end in socket.socketpair())


def feed(descriptor):
    time.sleep(0.1)
    with open(descriptor, "wb") as file:
        file.write(sys.stdin.buffer.read())


its_input, our_output = channel()
our_input, its_output = channel()
os.set_blocking(its_input, False)
os.set_blocking(its_output, False)
child = subprocess.Popen(sys.argv[2:], stdin=its_input, stdout=its_output)
os.close(its_input)
os.close(its_output)
threading.Thread(target=feed, args=[our_output]).start()
time.sleep(0.3)
with open(our_input, "rb") as answer:
    sys.stdout.buffer.write(answer.read())
sys.exit(child.wait())
