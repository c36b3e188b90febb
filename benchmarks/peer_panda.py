"""Panda3D drawing a block maze with one texture and one per-pixel light, with read-back. Used by frames.py."""

import math

import numpy as np
from panda3d import core

VERTEX = """#version 330
uniform mat4 p3d_ModelViewProjectionMatrix; uniform mat4 p3d_ModelViewMatrix; uniform mat3 p3d_NormalMatrix;
in vec4 p3d_Vertex; in vec3 p3d_Normal; in vec2 p3d_MultiTexCoord0; out vec3 at; out vec3 normal; out vec2 uv;
void main() { gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; at = (p3d_ModelViewMatrix * p3d_Vertex).xyz;
  normal = p3d_NormalMatrix * p3d_Normal; uv = p3d_MultiTexCoord0; }"""
FRAGMENT = """#version 330
uniform sampler2D p3d_Texture0; in vec3 at; in vec3 normal; in vec2 uv; out vec4 colour;
void main() { float lit = max(dot(normalize(normal), normalize(-at)), 0.0) / (1.0 + 0.05 * dot(at, at));
  colour = vec4(texture(p3d_Texture0, uv).rgb * (0.1 + lit + 0.2 * pow(lit, 32.0)), 1.0); }"""


class PandaView:
    """Given the very same chunks of triangles that we draw, and a ceiling, as our default theme has."""

    def __init__(self, level, size, far):
        core.loadPrcFileData("", "load-display p3headlessgl\naudio-library-name null\nsync-video 0\nnotify-level error")
        pipe = core.GraphicsPipeSelection.get_global_ptr().make_default_pipe()
        self._engine = core.GraphicsEngine(pipe)
        wanted = core.FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 8)
        wanted.set_depth_bits(24)
        shape = core.WindowProperties.size(*size)
        self._buffer = self._engine.make_output(pipe, "view", 0, wanted, shape, core.GraphicsPipe.BF_refuse_window)
        self._pixels = core.Texture()
        self._buffer.add_render_texture(self._pixels, core.GraphicsOutput.RTM_copy_ram)
        self._buffer.set_clear_color_active(True)
        self._buffer.set_clear_depth_active(True)

        self._scene = core.NodePath("scene")
        for index in range(len(level.chunk_bounds)):
            triangles = level.geometry.chunk(index)[0].triangles @ level.world[:3, :3] + level.world[3, :3]
            ceiling = triangles[-2:, ::-1] + (0, level.bounds[1, 1], 0)
            self._scene.attach_new_node(_node(np.concatenate([triangles, ceiling])))
        self._scene.set_texture(_texture())
        self._scene.set_shader(core.Shader.make(core.Shader.SL_GLSL, VERTEX, FRAGMENT))
        lens = core.PerspectiveLens()
        lens.set_fov(96, 64)
        lens.set_near_far(0.05, far)
        self._camera = self._scene.attach_new_node(core.Camera("eye", lens))
        self._buffer.make_display_region().set_camera(self._camera)
        self._size = size

    def render(self, position, yaw):
        x, y, z = position
        self._camera.set_pos_hpr((x, -z, y + 1.6), (math.degrees(yaw), 0, 0))
        self._engine.render_frame()
        return np.frombuffer(self._pixels.get_ram_image(), np.uint8).reshape(*self._size[::-1], -1)[::-1, :, 2::-1]


def _node(triangles):
    points = triangles[..., [0, 2, 1]] * (1, -1, 1)
    normals = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    normals = np.broadcast_to((normals / np.linalg.norm(normals, axis=1, keepdims=True))[:, None], points.shape)
    upright = np.stack([points[..., 0] + points[..., 1], points[..., 2]], axis=-1)
    uvs = np.where(np.abs(normals[..., 2:]) > 0.5, points[..., :2], upright) / 2
    data = core.GeomVertexData("chunk", core.GeomVertexFormat.get_v3n3t2(), core.Geom.UH_static)
    data.modify_array(0).modify_handle().copy_data_from(
        np.concatenate([points, normals, uvs], axis=-1).astype("f4").ravel()
    )
    faces = core.GeomTriangles(core.Geom.UH_static)
    faces.add_next_vertices(3 * len(points))
    geom = core.Geom(data)
    geom.add_primitive(faces)
    node = core.GeomNode("chunk")
    node.add_geom(geom)
    return node


def _texture():
    texture = core.Texture()
    texture.setup_2d_texture(512, 512, core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
    texture.set_ram_image(np.random.default_rng(0).integers(60, 200, 512 * 512 * 4, np.uint8).tobytes())
    texture.set_minfilter(core.SamplerState.FT_linear_mipmap_nearest)
    return texture
