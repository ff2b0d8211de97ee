"""Draws an export for Unity with OpenGL, as Unity's manual says that each pipeline would."""

import json
import re
import struct

import moderngl
import numpy as np
import shaderlab
import trimesh
from PIL import Image, ImageColor

# Unity's world is left-handed, and its importers mirror x.
MIRROR = np.diag([-1.0, 1, 1, 1])
ATTRIBUTES = ["POSITION", "NORMAL", "TANGENT", "COLOR_0", "TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2", "TEXCOORD_3"]
# The built-in pipeline draws these itself.
NORMALS = [
    """#version 410
    layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; out vec3 turned;
    uniform mat4 view, projection;
    void main() {
        gl_Position = projection * view * vec4(position, 1);
        turned = transpose(inverse(mat3(view))) * normal;
    }""",
    "#version 410\n in vec3 turned; out vec4 color; void main() { color = vec4(normalize(turned), 1); }",
]


def decode(color):
    return np.where(color > 0.04045, ((np.maximum(color, 0) + 0.055) / 1.055) ** 2.4, color / 12.92)


def encode(light):
    return np.where(light > 0.0031308, 1.055 * np.maximum(light, 1e-9) ** (1 / 2.4) - 0.055, light * 12.92)


def meshes(path):
    """Each primitive of a still GLB file as Unity has it: its material's name, matrix, attributes and indices."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    gltf, buffer = json.loads(data[20 : 20 + length]), data[28 + length :]

    def array(number):
        accessor = gltf["accessors"][number]
        start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"][-1])
        return np.frombuffer(buffer, kind, accessor["count"] * width, start).reshape(-1, width)

    def below(number, parent):
        node = gltf["nodes"][number]
        *vector, scalar = node.get("rotation", [0, 0, 0, 1])
        own = trimesh.transformations.quaternion_matrix([scalar, *vector]) @ np.diag([*node.get("scale", [1, 1, 1]), 1])
        own[:3, 3] = node.get("translation", 0)
        matrix = parent @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else own)
        for primitive in gltf["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
            found = {name: array(accessor).astype("f4") for name, accessor in primitive["attributes"].items()}
            count = len(found["POSITION"])
            found = {"TANGENT": np.ones((count, 4)), "COLOR_0": np.full((count, 4), 65535)} | found
            values = [found.get(name, np.zeros((count, 2))) for name in ATTRIBUTES]
            values[:4] = values[0] * [-1, 1, 1], values[1] * [-1, 1, 1], values[2] * [-1, 1, 1, -1], values[3] / 65535
            values[4:] = [uv * [1, -1] + [0, 1] for uv in values[4:]]
            name = gltf["materials"][primitive["material"]]["name"]
            yield name, MIRROR @ matrix @ MIRROR, values, array(primitive["indices"]).astype("u4")
        for child in node.get("children", []):
            yield from below(child, matrix)

    return [mesh for root in gltf["scenes"][0]["nodes"] for mesh in below(root, np.eye(4))]


class Player:
    """`scene` is a scene file that gives its size, background, colour space, camera and suns in full."""

    def __init__(self, context, export, scene, scratch):
        self.gl, self.export, self.scratch, self.programs = context, export, scratch, {}
        self.size, self.is_linear = scene["image"]["size"], scene["image"]["color_space"] == "linear"
        self.background = self.color(scene["image"]["background"])
        camera, fog, lights = scene["camera"], scene.get("fog", {}), scene["light"]
        self.keywords = ["_ADDITIONAL_LIGHTS", f"FOG_{fog.get('mode', 'none').upper()}"]
        self.keywords += [] if self.is_linear else ["UNITY_COLORSPACE_GAMMA"]
        back = trimesh.util.unitize(np.subtract(camera["position"], camera["target"]))
        right = trimesh.util.unitize(np.cross([0, 1, 0], back))
        placed = np.eye(4)
        placed[:3] = np.transpose([right, np.cross(back, right), back, camera["position"]])
        near, far, focal = camera["near"], camera["far"], 1 / np.tan(np.radians(camera["fov"] / 2))
        projection = np.diag([focal * self.size[1] / self.size[0], focal, (far + near) / (near - far), 0])
        projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
        harmonics = np.array(scene.get("ambient", {}).get("sh", np.zeros((9, 3))))
        self.values = {
            "UNITY_MATRIX_V": (np.linalg.inv(placed) @ MIRROR).T,
            "UNITY_MATRIX_I_V": (MIRROR @ placed).T,
            "UNITY_MATRIX_P": projection.T,
            "_ProjectionParams": [1, near, far, 1 / far],
            "_ScreenParams": self.size,
            "unity_FogColor": self.color(fog.get("color", "#000000")),
            "fog": [fog.get(key, 0) for key in ["start", "end", "density"]],
            "harmonics": np.pad(harmonics, [(0, 0), (0, 1)]) * np.c_[[1, 1, 1, -1, -1, 1, 1, -1, 1]],
            "light_directions": [[*trimesh.util.unitize(light["from"]) * [-1, 1, 1], 0] for light in lights],
            "light_colors": [self.color(light["color"]) for light in lights],
            "lights": [len(lights), 0],
        }

    def color(self, color):
        color = np.array(ImageColor.getcolor(color, "RGBA")) / 255 if isinstance(color, str) else np.array(color)
        return [*(decode(color[:3]) if self.is_linear else color[:3]), color[3]]

    def texture(self, path):
        if path is None:
            return self.gl.texture((1, 1), 4, b"\xff" * 4)
        settings = dict(re.findall(r"(\w+): (\d+)\n", path.with_name(path.name + ".meta").read_text()))
        image = Image.open(path).convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        srgb = 0x8C43 if self.is_linear and settings["sRGBTexture"] == "1" else None
        texture = self.gl.texture(image.size, 4, image.tobytes(), internal_format=srgb)
        texture.repeat_x, texture.repeat_y = settings["wrapU"] == "0", settings["wrapV"] == "0"
        texture.filter = (moderngl.NEAREST if settings["filterMode"] == "0" else moderngl.LINEAR,) * 2
        if settings["enableMipMap"] == "1":
            texture.build_mipmaps()
        return texture

    def target(self, color):
        target = self.gl.framebuffer(self.gl.texture(self.size, 4, dtype="f4"), self.gl.depth_texture(self.size))
        target.depth_attachment.compare_func = ""
        for texture in [target.depth_attachment, *target.color_attachments]:
            texture.repeat_x = texture.repeat_y = False
        target.use()
        target.clear(*color)
        return target

    def vertices(self, program, attributes, indices):
        used = {program[name].location: name for name in program if isinstance(program[name], moderngl.Attribute)}
        content = [
            (self.gl.buffer(values.astype("f4").tobytes()), f"{values.shape[1]}f", used[place])
            for place, values in enumerate(attributes)
            if place in used
        ]
        return self.gl.vertex_array(program, content, self.gl.buffer(indices.tobytes()), skip_errors=True)

    def set_up(self, one, material, values, textures):
        """The program of the pass `one`, ready to draw with."""
        if one not in self.programs:
            texts, blocks = one.glsl(self.keywords, self.scratch)
            self.programs[one] = self.gl.program(vertex_shader=texts[0], fragment_shader=texts[1]), blocks
        program, blocks = self.programs[one]
        values = (
            self.values | material.numbers | {name: self.color(it) for name, it in material.colors.items()} | values
        )
        for binding, (name, offsets) in enumerate(item for item in blocks.items() if program.get(item[0], None)):
            block = np.zeros(1024, "f4")
            for member, offset in offsets.items():
                assert name != "UnityPerMaterial" or member in values, f"{member} is not in the material"
                value = np.ravel(values.get(member, 0))
                block[offset // 4 :][: len(value)] = value
            program[name].binding = binding
            self.gl.buffer(block.tobytes()).bind_to_uniform_block(binding)
        textures = {name: self.texture(path) for name, path in material.textures.items()} | textures
        for unit, name in enumerate(name for name in program if name.startswith("SPIRV_Cross_Combined")):
            program[name].value = unit
            textures[re.search(r"Combined(\w+?)(sampler_|nearest|SPIRV)", name)[1]].use(unit)
        cull, blend = one.setting("Cull"), one.setting("Blend", "One Zero").replace(",", "").split()
        self.gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST | moderngl.CULL_FACE * (cull != "Off"))
        self.gl.cull_face, self.gl.depth_func = "front" if cull == "Front" else "back", "<="
        self.gl.blend_func = tuple(getattr(moderngl, re.sub(r"\B(?=[A-Z])", "_", word).upper()) for word in blend)
        self.gl.blend_equation = moderngl.MAX if one.setting("BlendOp") == "Max" else moderngl.FUNC_ADD
        return program

    def draw_meshes(self, modes):
        for name, matrix, attributes, indices in meshes(self.export / "model.glb"):
            material = shaderlab.material(self.export / f"Materials/{name}.mat", self.export)
            values = {"UNITY_MATRIX_M": matrix.T, "unity_WorldToObject": np.linalg.inv(matrix).T}
            for one in (one for one in shaderlab.passes(material.shader) if one.setting("LightMode") in modes):
                count = self.values["lights"][0]
                for light in range(1, count) if one.setting("LightMode") == "ForwardAdd" else [0]:
                    program = self.set_up(one, material, values | {"lights": [count, light]}, {})
                    self.vertices(program, attributes, indices).render()

    def draw_normals(self):
        program = self.gl.program(vertex_shader=NORMALS[0], fragment_shader=NORMALS[1])
        program["projection"].write(self.values["UNITY_MATRIX_P"].astype("f4").tobytes())
        self.gl.enable_only(moderngl.DEPTH_TEST)
        for _, matrix, attributes, indices in meshes(self.export / "model.glb"):
            program["view"].write((matrix.T @ self.values["UNITY_MATRIX_V"]).astype("f4").tobytes())
            self.vertices(program, attributes, indices).render()

    def picture(self):
        target = self.target(self.background)
        self.draw_meshes(["ForwardBase", "ForwardAdd", "SRPDefaultUnlit", "UniversalForwardOnly"])
        if (self.export / "Ink.mat").exists():
            normals = self.target([0, 0, 0, 0])
            self.draw_normals() if (self.export / "InkEffect.cs").exists() else self.draw_meshes(["DepthNormalsOnly"])
            textures = dict.fromkeys(["_MainTex", "_BlitTexture"], target.color_attachments[0])
            textures |= dict.fromkeys(["depths", "_CameraDepthTexture"], normals.depth_attachment)
            textures |= dict.fromkeys(["normals", "_CameraDepthNormalsTexture"], normals.color_attachments[0])
            material = shaderlab.material(self.export / "Ink.mat", self.export)
            target = self.target(self.background)
            program = self.set_up(shaderlab.passes(material.shader)[0], material, {}, textures)
            self.gl.vertex_array(program, []).render(vertices=3)
        pixels = np.frombuffer(target.read(components=4, dtype="f4"), "f4").reshape(*self.size[::-1], 4)[::-1]
        return np.rint(255 * np.clip(encode(pixels) if self.is_linear else pixels, 0, 1)).astype(int)
