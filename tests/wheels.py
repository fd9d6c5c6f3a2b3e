"""A package index in a folder, so that no test needs a network."""

import zipfile


def write_wheel(folder, name, files, requires=(), version="1.0"):
    info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nLicense: MIT\n"
    files = files | {
        f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {each}\n" for each in requires),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


def index_with(folder, modules):
    """Wheels of one module each, from its code and requirements. Returns the variables that point uv at them alone."""
    (folder / "index").mkdir()
    for name, (code, requires) in modules.items():
        write_wheel(folder / "index", name, {f"{name}.py": code}, requires)
    (folder / "uv.toml").write_text("no-index = true\n")
    return {
        "UV_CONFIG_FILE": str(folder / "uv.toml"),
        "UV_FIND_LINKS": str(folder / "index"),
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
