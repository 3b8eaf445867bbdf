import gzip
from pathlib import Path

from tests.web.serving import put, store

MARKUP = "<img src=x onerror=alert(1)> \"&' ?#%41.html"


def test_browsing_to_a_file_shows_markup_as_text_and_never_renders_it(server, page):
    html = b"\n<h1>stored</h1><script>alert(2)</script>"
    put(f"/lab/{MARKUP}", html, block_size=16, replication=2)
    trouble = []
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.goto(server.url)
    assert "minihadoop serve" in page.inner_text("main")
    page.on("console", lambda message: trouble.append(message.text))
    page.goto(f"{server.url}/files/?token={server.token}")
    page.get_by_role("link", name="lab").click()
    page.get_by_role("link", name=MARKUP).click()
    assert page.text_content("pre") == html.decode()
    assert page.locator("#blocks tbody tr").count() == 3
    assert page.locator("#blocks .badge.good").count() == 6
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert Path(download.value.path()).read_bytes() == html
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("link", name="Datanodes").click()
    assert page.locator("tbody .badge.good").count() >= 2
    assert trouble == []


def test_long_folders_and_files_come_in_pages(server):
    fs = store()
    with fs.batch():
        for number in range(250):
            fs.mkdirs(f"/many/n{number:03}")
    first, second = server.get("/files/many").text, server.get("/files/many?after=n199").text
    assert (first.count('class="folder"'), second.count('class="folder"')) == (200, 50)
    assert 'href="?after=n199"' in first
    put("/log", b"".join(b"line %06d\n" % number for number in range(10_000)))
    assert "line 002729\n</pre>" in server.get("/files/log").text
    assert ">\nline 002730\n" in server.get("/files/log?offset=32760").text


def test_previews_of_packed_binary_and_oddly_named_files(server):
    put("/a.gz", gzip.compress(b"unpacked words"))
    put("/b", b"SEQ\0\1")
    put("/two\nlines", b"caf\xe9")
    assert "unpacked words" in server.get("/files/a.gz").text
    assert "53 45 51 00 01" in server.get("/files/b").text
    assert "caf\N{REPLACEMENT CHARACTER}" in server.get("/files/two%0Alines").text
    assert server.get("/files/none").status_code == server.get("/download/none").status_code == 404
