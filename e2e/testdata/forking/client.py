"""Takes the place of the command scrapy: a fork of server.py crawls with these arguments, streams and surroundings."""

import _socket  # importing socket would take longer than all the rest
import marshal
import os
import sys

folder = os.getcwd()
os.chdir(os.path.dirname(sys.argv[0]))  # a socket's path must be short
server = _socket.socket(_socket.AF_UNIX)
server.connect("socket")
streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
server.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
server.sendall(marshal.dumps((sys.argv, folder, dict(os.environ))))
if code := server.recv(1):
    os._exit(code[0])
os.kill(os.getpid(), 9)  # as the crawl was killed
