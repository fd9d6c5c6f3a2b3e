import re
from collections import Counter

from hypothesis import strategies as st

directories = st.sampled_from(["a", "b", "a/c", "/", "b/c", "/a"])
files = st.sampled_from(["a/f", "b/f", "f", "a/c/f", "b/g"])
detours = st.sampled_from(["s", "s/f", "a/s", "a/c/..", "b/c/..", "../b", "s/s", "."])
paths = st.one_of(directories, files, detours)
sizes = st.integers(0, 5)
layouts = st.sampled_from([
    [("mkdir", "a"), ("mkdir", "b"), ("write", "a/f", 3)],
    [("mkdir", "a"), ("mkdir", "b"), ("mkdir", "a/c"), ("write", "a/c/f", 2), ("quota", "b", 3)],
    [("mkdir", "a"), ("mkdir", "b"), ("write", "a/f", 2), ("link", "a/f", "b/f"), ("quota", "a", 3)],
    [("mkdir", "a"), ("write", "a/f", 1), ("symlink", "a", "s"), ("symlink", "s", "a/s")],
])
steps = st.one_of(
    st.tuples(st.just("write"), files | detours, sizes),
    st.tuples(st.sampled_from(["rename", "link"]), files, files),
    st.tuples(st.just("rename"), directories, directories),
    st.tuples(st.sampled_from(["symlink", "rename", "link"]), paths, paths),
    st.tuples(st.sampled_from(["stat", "remove", "mkdir", "chdir"]), paths),
    st.tuples(st.just("quota"), directories | paths, sizes),
)
# Corners of the contract that random draws seldom reach.
NESTED = [("mkdir", "a"), ("mkdir", "a/c"), ("write", "a/c/f", 2), ("write", "f", 2)]
CORNERS = [
    [("symlink", ".", "s"), ("symlink", "s/s", "t"), ("stat", "t/s"), ("stat", "t/s/s")],
    [("mkdir", "a"), ("mkdir", "b"), ("chdir", "a"), ("remove", "/a"), ("rename", "/b", "../a"), ("remove", "/b")],
    [*NESTED, ("chdir", "a"), ("remove", "/a"), ("rename", "/a", "c/f"), ("rename", "/f", "c"), ("stat", "/a/c/f")],
    [*NESTED, ("quota", "a", 3), ("link", "f", "a/c/g"), ("link", "a/c/f", "a/g"), ("rename", "f", "a/c/g")],
    [*NESTED, ("quota", "a/c", 3), ("link", "f", "a/c/g"), ("rename", "f", "a/c/g"), ("rename", "f", "a/c/f")],
    [*NESTED, ("quota", "a", 3), ("link", "a/c/f", "a/g"), ("rename", "f", "a/c/f")],
    [*NESTED, ("quota", "a/c", 3), ("link", "a/c/f", "g"), ("write", "g", 4), ("write", "g", 3)],
    [*NESTED, ("link", "a/c/f", "a/c/g"), ("mkdir", "b"), ("link", "a/c/f", "b/f"), ("quota", "b", 3),
     ("rename", "a", "b/a")],
    [*NESTED, ("mkdir", "b"), ("rename", "a", "b/a"), ("write", "b/a/c/g", 1), ("rename", "b/a", "a"),
     ("write", "a/c/h", 1)],
    [*NESTED, ("symlink", "a", "s"), ("stat", "s"), ("rename", "f", "a/g"), ("symlink", "s/c", "t"), ("stat", "t"),
     ("rename", "a/g", "s"), ("stat", "t")],
    [("symlink", ".", "s"), ("symlink", "/", "t"), ("stat", "s/s/t"), ("stat", "t/t")],
    [*NESTED, ("quota", "a", 5), ("link", "f", "a/f"), ("link", "f", "a/g"), ("remove", "a/g"), ("write", "f", 4)],
]
inputs = st.tuples(st.sampled_from(CORNERS) | st.builds(list.__add__, layouts, st.lists(steps, min_size=2, max_size=5)))

PART = r"([a-z]+|\.\.?)"


def is_path(text):
    return isinstance(text, str) and re.fullmatch(f"/|/?{PART}(/{PART})*", text)


def is_size(number):
    return type(number) is int and number >= 0


SHAPES = {
    **dict.fromkeys(["stat", "remove", "mkdir", "chdir"], [is_path]),
    **dict.fromkeys(["symlink", "rename", "link"], [is_path, is_path]),
    **dict.fromkeys(["write", "quota"], [is_path, is_size]),
}


def valid(operations):
    return len(operations) <= 60 and all(
        len(rest) == len(SHAPES[kind]) and all(fits(operand) for fits, operand in zip(SHAPES[kind], rest))
        for kind, *rest in operations
    )


MOST_FOLLOWS = 4


class Refusal(Exception):
    pass


def require(condition, code):
    if not condition:
        raise Refusal(code)


class File:
    def __init__(self):
        self.size, self.homes = 0, []


class Symlink:
    def __init__(self, target):
        self.target = target


class Directory:
    def __init__(self, parent):
        self.parent, self.entries, self.chain = parent, {}, None
        self.quota, self.below = None, Counter()

    def lineage(self):
        if self.chain is None:
            self.chain = [self] + (self.parent.lineage() if self.parent else [])
        return self.chain

    def forget_lineage(self):
        if self.chain is not None:
            self.chain = None
            for node in self.entries.values():
                if isinstance(node, Directory):
                    node.forget_lineage()

    def usage(self):
        return total_size(self.below)

    def permits(self, growth):
        return self.quota is None or growth <= 0 or self.usage() + growth <= self.quota

    def growth(self, arriving, replaced=None):
        gained = total_size(files_of(arriving).keys() - self.below.keys())
        freed = total_size(file for file in files_of(replaced) if self.below[file] == 1)
        return gained - freed

    def attach(self, name, node):
        self.entries[name] = node
        if isinstance(node, Directory):
            node.parent = self
            node.forget_lineage()
        elif isinstance(node, File):
            node.homes.append(self)
        for directory in self.lineage():
            directory.below += files_of(node)

    def detach(self, name):
        node = self.entries.pop(name)
        if isinstance(node, File):
            node.homes.remove(self)
        for directory in self.lineage():
            directory.below -= files_of(node)

    def descendants(self, path):
        yield path or "/", self
        for name, node in self.entries.items():
            if isinstance(node, Directory):
                yield from node.descendants(f"{path}/{name}")


def total_size(files):
    return sum(file.size for file in files)


def files_of(node):
    if isinstance(node, Directory):
        return node.below
    return Counter([node] if isinstance(node, File) else [])


class Lookup:
    def __init__(self, root, routes):
        self.root, self.routes, self.follows = root, routes, 0

    def spend(self, follows):
        self.follows += follows
        require(self.follows <= MOST_FOLLOWS, "ELOOP")

    def locate(self, directory, path, follow):
        if path.startswith("/"):
            directory = self.root
        *leading, last = path.strip("/").split("/")
        for name in leading:
            _, _, directory = self.step(directory, name, True)
            require(directory is not None, "ENOENT")
            require(isinstance(directory, Directory), "ENOTDIR")
        return self.step(directory, last, follow)

    def step(self, directory, name, follow):
        if name in ("", "."):
            return None, None, directory
        if name == "..":
            return None, None, directory.parent or directory
        node = directory.entries.get(name)
        if not (follow and isinstance(node, Symlink)):
            return directory, name, node
        self.spend(1)
        return self.resolve(directory, node.target)

    def resolve(self, directory, target):
        if (directory, target) in self.routes:
            found, follows = self.routes[directory, target]
            self.spend(follows)
            return found
        before = self.follows
        found = self.locate(directory, target, True)
        if isinstance(found[-1], Directory):
            self.routes[directory, target] = found, self.follows - before
        return found


class FileSystem:
    def __init__(self):
        self.root = self.current = Directory(None)
        self.routes = {}

    def locate(self, path, follow):
        return Lookup(self.root, self.routes).locate(self.current, path, follow)

    def reroute(self, node):
        if isinstance(node, (Directory, Symlink)):
            self.routes.clear()

    def target(self, path):
        _, _, node = self.locate(path, True)
        require(node is not None, "ENOENT")
        return node

    def directory(self, path):
        node = self.target(path)
        require(isinstance(node, Directory), "ENOTDIR")
        return node

    def entry(self, path):
        home, name, node = self.locate(path, False)
        require(name is not None, "EINVAL")
        return home, name, node

    def create(self, path, make):
        home, name, existing = self.entry(path)
        require(existing is None, "EEXIST")
        node = make(home)
        for directory in home.lineage():
            require(directory.permits(directory.growth(node)), "EDQUOT")
        home.attach(name, node)

    def mkdir(self, path):
        self.create(path, Directory)

    def symlink(self, target, path):
        self.create(path, lambda home: Symlink(target))

    def link(self, old, new):
        node = self.target(old)
        require(isinstance(node, File), "EISDIR")
        self.create(new, lambda home: node)

    def write(self, path, size):
        home, name, existing = self.locate(path, True)
        require(not isinstance(existing, Directory), "EISDIR")
        file = existing or File()
        for holder in file.homes or [home]:
            for directory in holder.lineage():
                require(directory.permits(size - file.size), "EDQUOT")
        file.size = size
        if existing is None:
            home.attach(name, file)

    def require_removable(self, node):
        if isinstance(node, Directory):
            require(not node.entries, "ENOTEMPTY")
            require(node is not self.current, "EBUSY")

    def remove(self, path):
        home, name, node = self.entry(path)
        require(node is not None, "ENOENT")
        self.require_removable(node)
        home.detach(name)
        self.reroute(node)

    def rename(self, old, new):
        old_home, old_name, node = self.entry(old)
        require(node is not None, "ENOENT")
        new_home, new_name, replaced = self.entry(new)
        if replaced is node:
            return
        require(node not in new_home.lineage(), "EINVAL")
        if replaced is not None:
            if isinstance(node, Directory):
                require(isinstance(replaced, Directory), "ENOTDIR")
            else:
                require(not isinstance(replaced, Directory), "EISDIR")
            self.require_removable(replaced)
        for directory in new_home.lineage():
            require(directory.permits(directory.growth(node, replaced)), "EDQUOT")
        if replaced is not None:
            new_home.detach(new_name)
            self.reroute(replaced)
        old_home.detach(old_name)
        new_home.attach(new_name, node)
        self.reroute(node)

    def chdir(self, path):
        self.current = self.directory(path)

    def quota(self, path, size):
        self.directory(path).quota = size

    def stat(self, path):
        node = self.target(path)
        if isinstance(node, Directory):
            return sorted(node.entries)
        return {"size": node.size, "names": self.root.below[node]}


def reference(operations):
    system, results = FileSystem(), []
    for kind, *operands in operations:
        try:
            results.append(getattr(system, kind)(*operands))
        except Refusal as refusal:
            results.append(str(refusal))
    return {"results": results, "usage": {path: node.usage() for path, node in system.root.descendants("")}}
