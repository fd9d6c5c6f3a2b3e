import getpass
import re
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect
from site_support import program
from support import REPOSITORY

NGINX = """
daemon off; master_process off; pid nginx.pid; user {user};
events {{}}
http {{
    types {{ text/html html; text/css css; text/javascript js; }}
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""


@pytest.fixture
def server(sites, tmp_path):
    """nginx on loopback, set up as the manual says."""
    subprocess.run([program("htpasswd"), "-cb5", sites / "accounts", "member", "invited"], check=True)
    manual = (REPOSITORY / "docs/site.md").read_text("utf-8")
    locations = re.search(r"```nginx\n(.*?)```", manual, re.S)[1].replace("/srv/archive", str(sites))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX.format(user=getpass.getuser(), port=port, locations=locations))
    with subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            while not (tmp_path / "nginx.pid").exists():  # written once it listens
                assert nginx.poll() is None
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            nginx.terminate()


def test_only_an_invited_account_follows_the_sign_in_link_to_the_repair(browser, server, sites, held):
    public = f"{server}/cases/{held['id']}.html"
    with browser.new_page() as visitor:
        files = [path.relative_to(sites).as_posix() for path in (sites / "members").rglob("*")]
        assert {f"members/cases/{held['id']}.zip", "members/cases/_shared"} < set(files)
        assert {visitor.request.get(f"{server}/{path}").status for path in ("members/", *files)} == {401}
        assert visitor.request.get(f"{server}/accounts").status == 404
    with browser.new_page(http_credentials={"username": "member", "password": "wrong"}) as stranger:
        assert stranger.request.get(f"{server}/members/").status == 401
    with browser.new_page(http_credentials={"username": "member", "password": "invited"}) as member:
        member.goto(public)
        expect(member.locator("#fixed")).to_have_count(0)
        member.get_by_text("Show the cause").click()
        member.get_by_role("link", name="Sign in").click()
        expect(member.get_by_text(held["repair"])).to_be_in_viewport()
        member.get_by_role("link", name="Case archive").click()
        expect(member.get_by_role("status")).to_contain_text("cases of")


def test_a_member_url_that_is_not_a_web_address_is_refused(project):
    assert "--member-url is" in project.run("site", "--out", "out", "--member-url", "javascript:x", code=2).stderr
