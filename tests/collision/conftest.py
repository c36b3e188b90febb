import pytest
import trimesh


@pytest.fixture(params=["embree", "nearby triangles"] if trimesh.ray.has_embree else ["nearby triangles"])
def engine(request, monkeypatch):
    monkeypatch.setattr(trimesh.ray, "has_embree", request.param == "embree")
    return request.param
