"""Finding implementations in trees and archives."""

import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.errors import UserError
from lwcbench.inputs import archives, discover, parse_id
from lwcbench.system.cache import Cache


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / ".cache")


def tree(root, *files):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("#define CRYPTO_BYTES 32" if "digest" in name else "")
    return root


def ids(paths, cache, **options):
    return [each.id for each in discover(paths, cache, **options).implementations]


def test_the_layouts_in_use(tmp_path, cache):
    root = tree(
        tmp_path / "t",
        "Implementations/crypto_aead/a/ref/api.h",
        "Implementations/crypto_aead/a/some one/deep/api.h",
        "Implementations/crypto_aead/a/rtl/design.toml",
        "Implementations/crypto_aead/a/add_vhdl/top.vhd",
        "Implementations/crypto_aead_hash/b/ref/api.h",
        "Implementations/crypto_auth/mac/ref/api.h",
        "Implementations/crypto_sign/s/ref/api.h",
        "loose/digest/api.h",
    )
    found = discover([root], cache)
    assert [each.id for each in found.implementations] == [
        "crypto_aead/a/ref",
        "crypto_aead/a/rtl",
        "crypto_aead/a/some one/deep",
        "crypto_aead/b/ref",
        "crypto_hash/b/ref",
        "crypto_auth/mac/ref",
        "crypto_hash/loose/digest",
    ]
    assert [each.name for each in found.implementations if each.is_core] == ["rtl"]
    assert sorted(folder.name for folder in found.passed_over) == ["add_vhdl", "crypto_sign"]


def test_one_id_twice_is_told_apart_but_one_folder_twice_is_not(tmp_path, cache):
    name = "crypto_hash/sha256/ref"
    first, second = (tree(tmp_path / n, f"{name}/api.h") for n in ("alpha", "beta"))
    found = ids([first, second, first / name], cache, with_bundled=True)
    assert [each for each in found if each.startswith(name)] == [
        name,
        f"{name}@beta",
        f"{name}@bundled",
    ]


def test_a_locator_leads_back_to_its_own_folder(tmp_path, cache):
    root = tree(tmp_path / "t", "a/crypto_aead/p/x/api.h", "b/crypto_aead/p/x/api.h")
    locators = [each.locator for each in discover([root], cache).implementations]
    assert locators == [
        (str(root), "--only", name) for name in ("crypto_aead/p/x", "crypto_aead/p/x@b")
    ]


def test_as_names_a_single_folder(tmp_path, cache):
    root = tree(tmp_path / "t", "x/api.h", "y/api.h")
    assert ids([root / "x"], cache, named="crypto_hash/h/mine") == ["crypto_hash/h/mine"]
    with pytest.raises(UserError, match="single folder"):
        ids([root], cache, named="crypto_hash/h/mine")


def test_a_loop_of_links_ends(tmp_path, cache):
    root = tree(tmp_path / "t", "crypto_aead/a/ref/api.h")
    (root / "crypto_aead/a/again").symlink_to("..")
    (root / "crypto_aead/a/self").symlink_to("self")
    assert ids([root], cache) == ["crypto_aead/a/ref"]


@given(st.text(alphabet="ab./_", max_size=12))
def test_an_id_never_climbs_out_of_its_folder(rest):
    try:
        _, primitive, name = parse_id(f"crypto_aead/{rest}")
    except UserError:
        return
    assert not {"", ".", ".."} & {primitive, *name.split("/")}


def tar_of(path, *members):
    with tarfile.open(path, "w:gz") as archive:
        for name, link in members:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = (tarfile.SYMTYPE, link) if link else (tarfile.REGTYPE, "")
            archive.addfile(info, io.BytesIO())
    return path


def test_archives_are_searched_like_folders(tmp_path, cache):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a\\crypto_aead\\p\\ref\\api.h", "")
        archive.writestr("__MACOSX/a/crypto_aead/p/ref/api.h", "")
    tar = tar_of(
        tmp_path / "b.tar.gz", ("crypto_aead/p/api", None), ("crypto_aead/p/ref/api.h", "../api")
    )
    assert ids([tmp_path / "a.zip", tar], cache) == ["crypto_aead/p/ref", "crypto_aead/p/ref@b"]


@pytest.mark.parametrize(
    "members",
    [
        [("../escaped", None)],
        [("{tmp}/escaped", None)],
        [("out", "{tmp}"), ("x/api.h", None)],
        [("up", ".."), ("api.h", None)],
        [("a", "."), ("b", "a/..")],
    ],
)
def test_an_archive_stays_in_its_folder(members, tmp_path, cache):
    filled = [
        (name.format(tmp=tmp_path), link and link.format(tmp=tmp_path)) for name, link in members
    ]
    with pytest.raises(UserError, match="outside its folder"):
        ids([tar_of(tmp_path / "a.tgz", *filled)], cache)
    assert not list(tmp_path.rglob("escaped"))


def test_nothing_is_written_through_a_link(tmp_path, cache):
    (tmp_path / "victim").mkdir()
    members = [("door", str(tmp_path / "victim")), ("door/file", None), ("door/link", "file")]
    with pytest.raises(UserError, match="outside its folder"):
        ids([tar_of(tmp_path / "a.tgz", *members)], cache)
    assert not list((tmp_path / "victim").iterdir())


def test_limits_are_met_before_unpacking(tmp_path, cache, monkeypatch):
    huge = tarfile.TarInfo("zeros")
    huge.size = 2 << 30
    with (tmp_path / "huge.tar").open("wb") as file:
        file.write(huge.tobuf())
        file.truncate(huge.size + 2048)
    with pytest.raises(UserError, match="more than 1 GiB"):
        ids([tmp_path / "huge.tar"], cache)
    monkeypatch.setattr(archives, "MOST_ENTRIES", 3)
    with pytest.raises(UserError, match="more than 3 entries"):
        ids([tar_of(tmp_path / "many.tgz", *((str(n), None) for n in range(4)))], cache)


@given(cut=st.integers(1, 200), junk=st.binary(max_size=8), kind=st.sampled_from(["zip", "tgz"]))
def test_a_damaged_archive_is_read_or_refused(cut, junk, kind, tmp_path_factory):
    path = tmp_path_factory.mktemp("damaged") / f"a.{kind}"
    if kind == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("crypto_aead/p/ref/api.h", "text " * 50)
    else:
        tar_of(path, ("crypto_aead/p/ref/api.h", None))
    whole = path.read_bytes()
    path.write_bytes(whole[:cut] + junk + (whole[cut + len(junk) :] if junk else b""))
    try:
        assert len(ids([path], Cache(path.parent / "cache"))) <= 1
    except UserError as error:
        assert path.name in str(error)
