import runpy

import pytest


@pytest.mark.parametrize(
    ("expression", "permitted"),
    [
        ("MIT/GPL-3.0", True),
        ("MIT WITH LLVM-exception", True),
        ("GPL-3.0 AND MIT OR Zlib", True),
        ("(MIT OR Zlib) AND GPL-3.0", False),
        ("MIT AND (GPL-3.0 OR AGPL-3.0)", False),
        ("", False),
    ],
)
def test_licence_expressions(project, expression, permitted):
    permits = runpy.run_path(project / "release/check_licences.py")["permits"]
    assert permits(expression, {"MIT", "Zlib"}) == permitted
