"""Imports Scrapy once, and forks for each crawl that client.py asks for. The imports take most of a small crawl's time.

Scrapy loads this as its settings, so that it runs in whichever Python has Scrapy. It ends when its input does.
"""

import atexit
import gc
import marshal
import os
import select
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from scrapy import cmdline
from scrapy.settings import default_settings
from scrapy.utils.misc import load_object, walk_modules

NEED_A_REACTOR = ("scrapy.core.downloader.handlers.ftp", "scrapy.extensions.telnet")


def import_components() -> None:
    walk_modules("scrapy.commands")
    for setting in vars(default_settings).values():
        for name in [*setting, *setting.values()] if isinstance(setting, dict) else [setting]:
            if isinstance(name, str) and name.startswith("scrapy.") and not name.startswith(NEED_A_REACTOR):
                with suppress(ImportError, NameError):  # some need a package that is optional
                    load_object(name)
    if "twisted.internet.reactor" in sys.modules:
        raise RuntimeError("the crawls would share one reactor")


def end_with(client: socket.socket) -> None:
    client.recv(1)
    os.kill(os.getpid(), signal.SIGKILL)


def take_the_place_of(client: socket.socket) -> None:
    _, streams, _, _ = socket.recv_fds(client, 1, 3)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.argv, folder, environment = marshal.load(client.makefile("rb"))
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, os.environ.get("PYTHONPATH", "").split(":"))
    threading.Thread(target=end_with, args=[client], daemon=True).start()


def crawl(client: socket.socket) -> NoReturn:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    take_the_place_of(client)
    code = 1
    try:
        cmdline.execute()
    except SystemExit as ending:
        code = int(ending.code or 0)
    except Exception:
        traceback.print_exc()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os.closerange(0, 3)  # or the client's pipes would outlive it
    client.send(bytes([code]))
    os._exit(code)


def serve() -> NoReturn:
    listener = socket.create_server("socket", family=socket.AF_UNIX)
    client_source = Path(__file__).with_name("client.py").read_text()
    Path("scrapy").write_text(f"#!{sys.executable} -IS\n{client_source}")
    Path("scrapy").chmod(0o755)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.disable()  # a collection would copy every page that the forks share
    print("ready", flush=True)
    while select.select([listener, sys.stdin], [], [])[0] == [listener]:
        with listener.accept()[0] as client:
            if os.fork() == 0:
                crawl(client)
    os._exit(0)


import_components()
serve()
