"""Reads Unity's shader and material files, and compiles their passes against `unity.hlsl`."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from common import HERE

BUILT_IN = {"fog": ["_", "FOG_LINEAR", "FOG_EXP", "FOG_EXP2"]}
PASS_DEFINES = {"ForwardAdd": "UNITY_PASS_FORWARDADD", "ShadowCaster": "UNITY_PASS_SHADOWCASTER"}


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def expanded(text, folder):
    def included(match):
        own = folder / match[1]
        return expanded(own.read_text(), folder) if own.exists() else (HERE / "unity.hlsl").read_text()

    return re.sub(r'#include "(.*)"', included, text)


@dataclass(frozen=True)
class Pass:
    path: Path
    state: str
    code: str

    def setting(self, name, default=None):
        found = re.search(rf'^\s*(?:Tags {{ "|){name}(?:" =|) "?([^"\n]*)', self.state, re.MULTILINE)
        return found[1] if found else default

    def variants(self):
        """Sets of keywords that between them have each of its keywords."""
        lists = [words.split() for words in re.findall(r"#pragma multi_compile(?:_fragment|_vertex|) (.*)", self.code)]
        lists += [words for name, words in BUILT_IN.items() if f"multi_compile_{name}" in self.code]
        count = max(map(len, lists), default=1)
        return [{words[index % len(words)] for words in lists} - {"_"} for index in range(count)]

    def compile(self, stage, keywords, scratch):
        """The file of SPIR-V for `vertex` or `fragment`."""
        defines = [*keywords, PASS_DEFINES.get(self.setting("LightMode"), "_")]
        defines += ["UNIVERSAL"] * ("UniversalPipeline" in self.path.read_text())
        source, binary = scratch / "pass.hlsl", scratch / f"{stage}.spv"
        source.write_text(re.sub(r"#pragma .*", "", expanded(self.code, self.path.parent)))
        entry = re.search(rf"#pragma {stage} (\w+)", self.code)[1]
        options = ["-D", "-V", "--auto-map-bindings", "--auto-map-locations", "-S", stage[:4], "-e", entry]
        run("glslangValidator", *options, *(f"-D{name}" for name in defines), "-o", binary, source)
        return binary

    def glsl(self, keywords, scratch):
        """Its two shaders for OpenGL, and the offset of each member of each of its blocks."""
        texts, blocks = [], {}
        for stage, side in [("vertex", "out"), ("fragment", "in")]:
            binary = self.compile(stage, keywords, scratch)
            renames = [
                word for place in range(8) for word in ["--rename-interface-variable", side, str(place), f"v{place}"]
            ]
            texts.append(run("spirv-cross", binary, "--version", "410", "--no-es", "--no-420pack-extension", *renames))
            reflected = json.loads(run("spirv-cross", binary, "--reflect"))
            for block in reflected.get("ubos", []):
                members = reflected["types"][block["type"]]["members"]
                blocks[block["name"].replace("$", "_")] = {member["name"]: member["offset"] for member in members}
        return texts, blocks


def passes(path):
    text = path.read_text()
    shared = "".join(re.findall(r"(?:HLSL|CG)INCLUDE(.*?)END(?:HLSL|CG)", text, re.DOTALL))
    found = re.findall(r"\bPass \{(.*?)(?:HLSL|CG)PROGRAM(.*?)END(?:HLSL|CG)", text, re.DOTALL)
    return [Pass(path, state, shared + code) for state, code in found]


@dataclass
class Material:
    shader: Path
    numbers: dict
    colors: dict
    textures: dict


def material(path, export):
    """What a `.mat` file gives its shader, with the assets that it names found by their `.meta` files."""
    assets = {re.search(r"guid: (\w+)", meta.read_text())[1]: meta.with_suffix("") for meta in export.rglob("*.meta")}
    text = path.read_text()
    shader = assets[re.search(r"m_Shader: .* guid: (\w+)", text)[1]]
    fours = {
        name: [*map(float, four)]
        for name, *four in re.findall(r"- (\w+): \{r: (.*), g: (.*), b: (.*), a: (.*)\}", text)
    }
    is_color = set(re.findall(r'(\w+) \("[^"]*", Color\)', shader.read_text()))
    numbers = {name: [float(value)] for name, value in re.findall(r"- (\w+): ([-+.\de]+)\n", text)}
    numbers |= {name: four for name, four in fours.items() if name not in is_color}
    slots = re.findall(r"- (\w+):\n\s*m_Texture: \{fileID: \d+(?:, guid: (\w+))?", text)
    colors = {name: four for name, four in fours.items() if name in is_color}
    return Material(shader, numbers, colors, {name: assets.get(guid) for name, guid in slots})
