correct:
- |
  import posixpath

  def solve(page, link):
      path = posixpath.join(posixpath.dirname(page), link) if link else page
      clean = posixpath.normpath("/" + path.lstrip("/"))
      is_folder = path.endswith(("/", "/.", "/.."))
      return clean + "/" if is_folder and clean != "/" else clean
- |
  def solve(page, link):
      parts = link.split("/") if link else page.split("/")
      if link[:1] not in ("", "/"):
          parts = page.split("/")[:-1] + parts
      tail, skip = "", 0
      for part in reversed(parts):
          if part == "..":
              skip += 1
          elif part and part != ".":
              tail, skip = (tail, skip - 1) if skip else ("/" + part + tail, 0)
      return tail + "/" if parts[-1] in {"", ".", ".."} else tail
wrong:
- name: normpath keeps two slashes
  witness: '["/", "//a"]'
  code: |
    import posixpath

    def solve(page, link):
        path = posixpath.join(posixpath.dirname(page), link) if link else page
        clean = posixpath.normpath(path)
        is_folder = path.endswith(("/", "/.", "/.."))
        return clean + "/" if is_folder and clean != "/" else clean
- name: any final dot
  witness: '["/", "a."]'
  code: |
    import posixpath

    def solve(page, link):
        path = posixpath.join(posixpath.dirname(page), link) if link else page
        clean = posixpath.normpath("/" + path.lstrip("/"))
        is_folder = path.endswith(("/", "."))
        return clean + "/" if is_folder and clean != "/" else clean
- name: hidden files dropped
  witness: '["/", ".a"]'
  code: |
    def solve(page, link):
        if link.startswith("/"):
            path = link
        elif link:
            path = page[: page.rindex("/") + 1] + link
        else:
            path = page
        segments = path.split("/")
        kept = []
        for segment in segments:
            if segment == "..":
                kept = kept[:-1]
            elif segment and not segment.startswith("."):
                kept.append(segment)
        result = "/" + "/".join(kept)
        if kept and segments[-1] in ("", ".", ".."):
            result += "/"
        return result
- name: segments of dots
  witness: '["/", "..."]'
  code: |
    def solve(page, link):
        if link.startswith("/"):
            path = link
        elif link:
            path = page[: page.rindex("/") + 1] + link
        else:
            path = page
        segments = path.split("/")
        kept = []
        for segment in segments:
            if segment == "..":
                kept = kept[:-1]
            elif segment.strip("."):
                kept.append(segment)
        result = "/" + "/".join(kept)
        if kept and segments[-1] in ("", ".", ".."):
            result += "/"
        return result
- name: backslashes as slashes
  witness: '["/", "a\\b"]'
  code: |
    def solve(page, link):
        if link.startswith("/"):
            path = link
        elif link:
            path = page[: page.rindex("/") + 1] + link
        else:
            path = page
        segments = path.replace("\\", "/").split("/")
        kept = []
        for segment in segments:
            if segment == "..":
                kept = kept[:-1]
            elif segment not in ("", "."):
                kept.append(segment)
        result = "/" + "/".join(kept)
        if kept and segments[-1] in ("", ".", ".."):
            result += "/"
        return result
- name: removes by value
  witness: '["/", "a/b/a/.."]'
  code: |
    def solve(page, link):
        if link.startswith("/"):
            path = link
        elif link:
            path = page[: page.rindex("/") + 1] + link
        else:
            path = page
        segments = path.split("/")
        kept = []
        for segment in segments:
            if segment == "..":
                if kept:
                    kept.remove(kept[-1])
            elif segment not in ("", "."):
                kept.append(segment)
        result = "/" + "/".join(kept)
        if kept and segments[-1] in ("", ".", ".."):
            result += "/"
        return result
