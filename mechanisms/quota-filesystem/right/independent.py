"""Model-written from the contract alone."""

MAX_SYMLINKS = 4


class OperationError(Exception):
    """Carries the code of a failed operation."""


class File:
    def __init__(self):
        self.size = 0


class Symlink:
    def __init__(self, target):
        self.target = target


class Directory:
    def __init__(self, parent=None):
        self.parent = parent or self
        self.entries = {}
        self.quota = None

    def walk(self, path=""):
        yield path or "/", self
        for name, node in self.entries.items():
            if isinstance(node, Directory):
                yield from node.walk(f"{path}/{name}")

    def files(self):
        """List the files at any depth, once for each name."""
        return [node for _, directory in self.walk() for node in directory.entries.values() if isinstance(node, File)]

    def usage(self):
        return sum(file.size for file in set(self.files()))


def fail_if(condition, code):
    if condition:
        raise OperationError(code)


def require_directory(node):
    fail_if(node is None, "ENOENT")
    fail_if(not isinstance(node, Directory), "ENOTDIR")
    return node


class FileSystem:
    def __init__(self):
        self.root = self.current = Directory()

    def look_up(self, path, start, follow_last, followed):
        """Return the last directory searched, the last part, and what it names or None."""
        directory = node = self.root if path.startswith("/") else start
        parts = [part for part in path.split("/") if part]
        name = "."
        for index, name in enumerate(parts):
            directory = require_directory(node)
            node = {".": directory, "..": directory.parent}.get(name) or directory.entries.get(name)
            is_last = index == len(parts) - 1
            if isinstance(node, Symlink) and (follow_last or not is_last):
                followed.append(node)
                fail_if(len(followed) > MAX_SYMLINKS, "ELOOP")
                found = self.look_up(node.target, directory, True, followed)
                if is_last:
                    return found
                node = found[2]
        return directory, name, node

    def follow(self, path):
        return self.look_up(path, self.current, True, [])

    def existing(self, path):
        node = self.follow(path)[2]
        fail_if(node is None, "ENOENT")
        return node

    def entry(self, path):
        directory, name, node = self.look_up(path, self.current, False, [])
        fail_if(name in (".", ".."), "EINVAL")
        return directory, name, node

    def free_entry(self, path):
        directory, name, node = self.entry(path)
        fail_if(node is not None, "EEXIST")
        return directory, name

    def check_removable(self, node):
        fail_if(node is None, "ENOENT")
        fail_if(isinstance(node, Directory) and node.entries, "ENOTEMPTY")
        fail_if(node is self.current, "EBUSY")

    def mkdir(self, path):
        directory, name = self.free_entry(path)
        directory.entries[name] = Directory(directory)

    def symlink(self, target, path):
        directory, name = self.free_entry(path)
        directory.entries[name] = Symlink(target)

    def write(self, path, size):
        directory, name, node = self.follow(path)
        fail_if(isinstance(node, Directory), "EISDIR")
        directory.entries.setdefault(name, File()).size = size

    def link(self, old, new):
        node = self.existing(old)
        fail_if(isinstance(node, Directory), "EISDIR")
        directory, name = self.free_entry(new)
        directory.entries[name] = node

    def remove(self, path):
        directory, name, node = self.entry(path)
        self.check_removable(node)
        del directory.entries[name]

    def rename(self, old, new):
        source, old_name, node = self.entry(old)
        fail_if(node is None, "ENOENT")
        destination, new_name, replaced = self.entry(new)
        if node is replaced:
            return
        moves_directory = isinstance(node, Directory)
        fail_if(moves_directory and any(inner is destination for _, inner in node.walk()), "EINVAL")
        if replaced is not None:
            fail_if(moves_directory != isinstance(replaced, Directory), "ENOTDIR" if moves_directory else "EISDIR")
            self.check_removable(replaced)
        destination.entries[new_name] = source.entries.pop(old_name)
        if moves_directory:
            node.parent = destination

    def stat(self, path):
        node = self.existing(path)
        if isinstance(node, Directory):
            return sorted(node.entries)
        return {"size": node.size, "names": self.root.files().count(node)}

    def chdir(self, path):
        self.current = require_directory(self.existing(path))

    def quota(self, path, size):
        require_directory(self.existing(path)).quota = size

    def run(self, kind, *operands):
        layout = [(directory, directory.parent, dict(directory.entries)) for _, directory in self.root.walk()]
        sizes = {file: file.size for file in self.root.files()}
        ceilings = {
            directory: max(directory.quota, directory.usage())
            for _, directory in self.root.walk()
            if directory.quota is not None
        }
        try:
            result = getattr(self, kind)(*operands)
            fail_if(any(directory.usage() > ceiling for directory, ceiling in ceilings.items()), "EDQUOT")
        except OperationError as error:
            for directory, parent, entries in layout:
                directory.parent, directory.entries = parent, entries
            for file, size in sizes.items():
                file.size = size
            return str(error)
        return result


def solve(operations):
    system = FileSystem()
    results = [system.run(*operation) for operation in operations]
    return {"results": results, "usage": {path: directory.usage() for path, directory in system.root.walk()}}
