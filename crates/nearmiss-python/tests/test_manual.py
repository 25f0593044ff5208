"""The manual's Python blocks run. Its other blocks are run by crates/nearmiss/tests/command/manual.rs."""

import re
import subprocess
from pathlib import Path

import pytest
import trimesh

ROOT = Path(__file__).parents[3]
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if "```python" in page.read_text()]


def furnish():
    """Writes the files that a guide supposes the reader to have."""
    for name in ["housing.stl", "rotor.obj"]:
        trimesh.creation.torus(1, 0.25).export(name)
    Path("arm.urdf").write_text((ROOT / "crates/nearmiss-collide/examples/arm.urdf").read_text())
    links = ["base", "turret", "upper_arm", "forearm", "hand"]
    allowed = [f'<disable_collisions link1="{a}" link2="{b}"/>' for a, b in zip(links, links[1:], strict=False)]
    Path("arm.srdf").write_text(f"<robot>{''.join(allowed)}</robot>")
    Path("scene.yaml").write_text("world: {}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_of_the_manual_run(page):
    if page.name != "tutorial.md":
        furnish()
    names = {}
    for language, block in re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.DOTALL):
        if file := re.match(r"# (\S+\.\w+)\n", block):
            Path(file[1]).write_text(block)
        elif language == "sh" and block.startswith("python3 "):
            subprocess.run(["sh", "-ec", block], check=True)
        elif language == "python":
            exec(block, names)
