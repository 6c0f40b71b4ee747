"""Imports point one way, and a call loads only the libraries it needs."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import fuzzyglobal
from fuzzyglobal import jit

PACKAGE = Path(fuzzyglobal.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                found.add(whole if whole in MODULES else node.module)
    return found & set(MODULES)


def test_modules_and_packages_form_no_cycle():
    graph = {module: imports(module) for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)
    packages = {}
    for module, used in graph.items():
        own = ".".join(module.split(".")[:2])
        packages.setdefault(own, set()).update({".".join(n.split(".")[:2]) for n in used} - {own})
    assert list(TopologicalSorter(packages).static_order())
    for general in ("fuzzyglobal.search", "fuzzyglobal.rlt"):
        assert not packages[general] & {"fuzzyglobal.systems", "fuzzyglobal.problem"}


def test_the_main_job_loads_no_heavy_library():
    code = (
        "import sys, fuzzyglobal as fg; assert 'numpy' not in sys.modules\n"
        "fg.solve(fg.Design(3), [0, 1, 2, 3, 4], [0, 1, 4, 9, 16])\n"
        "heavy = {'pandas', 'pyomo', 'sklearn', 'matplotlib', 'highspy', 'scipy.optimize'}\n"
        "print(*heavy & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == ""


def test_the_kernel_cache_key_follows_callees_in_other_files(monkeypatch):
    key, source = jit.source_key.__wrapped__, jit._source
    before = key("fuzzyglobal.systems.inference")
    monkeypatch.setattr(jit, "_source", lambda name: source(name) + "#" * name.endswith(".bell"))
    assert key("fuzzyglobal.systems.inference") != before
