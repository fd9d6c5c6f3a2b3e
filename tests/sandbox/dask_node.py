"""A Dask scheduler or worker that listens on loopback only: dask_node.py FOLDER [SCHEDULER VERSION].

It prints its address once it is ready. It behaves like another machine, in that it cannot open anything
in FOLDER. The scheduler, and a worker whose VERSION is `none`, cannot import fm-author.
"""

import asyncio
import os
import sys

from distributed import Scheduler, Worker

LOOPBACK = {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0", "dashboard": False}


def hide(folder):
    def refuse(event, args):
        if event in ("open", "os.scandir", "os.listdir") and str(args[0]).startswith(folder):
            raise PermissionError(f"{args[0]} is on another machine")

    sys.addaudithook(refuse)


class NotInstalled:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "authoring":
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


async def serve(folder, scheduler=None, version="none"):
    hide(folder)
    if version == "none":
        sys.meta_path.insert(0, NotInstalled)
    else:
        import authoring.version

        authoring.version.__version__ = version
    node = (
        Worker(scheduler, nthreads=1, local_directory=os.getcwd(), **LOOPBACK) if scheduler else Scheduler(**LOOPBACK)
    )
    async with node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
