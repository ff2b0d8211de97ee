@tool
extends EditorScenePostImport
## Keeps the outlines of a model from tearing at hard edges and seams. Choose this file as its Import Script.
##
## All vertices at one place get one normal, which is stored in CUSTOM0 in each one's own tangent space.

## Marks a vertex as welded, and by its sign as part of a closed piece.
const MARK := 2048.0
## At a sharper corner the outline would grow a spike.
const LONGEST := 2.0


func _post_import(scene: Node) -> Object:
	var welded := {}
	for instance: MeshInstance3D in scene.find_children("*", "MeshInstance3D", true, false):
		if instance.mesh is ArrayMesh:
			if not welded.has(instance.mesh):
				welded[instance.mesh] = weld(instance.mesh)
			instance.mesh = welded[instance.mesh]
	return scene


## A copy of the mesh, with welded normals.
static func weld(mesh: ArrayMesh) -> ArrayMesh:
	var cell := maxf(mesh.get_aabb().get_longest_axis_size(), 1e-20) / 1048576.0
	var surfaces := range(mesh.get_surface_count()).map(mesh.surface_get_arrays)
	var numbers := {}
	var points := []
	for arrays: Array in surfaces:
		var own := PackedInt32Array()
		for position: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
			own.append(numbers.get_or_add(Vector3i((position / cell).round()), numbers.size()))
		points.append(own)

	var sums := PackedVector4Array()
	sums.resize(numbers.size())
	var pieces := range(numbers.size())
	var edges := {}
	for surface in surfaces.size():
		if mesh.surface_get_primitive_type(surface) == Mesh.PRIMITIVE_TRIANGLES:
			_add_faces(surfaces[surface], points[surface], sums, pieces, edges)
	# On a closed piece each edge is walked once each way.
	var open := {}
	for edge: Vector2i in edges:
		if edges[edge] != edges.get(Vector2i(edge.y, edge.x), 0):
			open[_piece_of(pieces, edge.x)] = true

	var copy := ArrayMesh.new()
	copy.resource_name = mesh.resource_name
	copy.blend_shape_mode = mesh.blend_shape_mode
	for shape in mesh.get_blend_shape_count():
		copy.add_blend_shape(mesh.get_blend_shape_name(shape))
	for surface in surfaces.size():
		var arrays: Array = surfaces[surface]
		var flags := mesh.surface_get_format(surface) & Mesh.ARRAY_FLAG_USE_8_BONE_WEIGHTS
		if arrays[Mesh.ARRAY_NORMAL] and arrays[Mesh.ARRAY_TANGENT]:
			arrays[Mesh.ARRAY_CUSTOM0] = _stored(arrays, points[surface], sums, pieces, open)
			flags |= Mesh.ARRAY_CUSTOM_RGBA_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
		var shapes := mesh.surface_get_blend_shape_arrays(surface)
		copy.add_surface_from_arrays(mesh.surface_get_primitive_type(surface), arrays, shapes, {}, flags)
		copy.surface_set_name(surface, mesh.surface_get_name(surface))
		copy.surface_set_material(surface, mesh.surface_get_material(surface))
	return copy


static func _piece_of(pieces: Array, point: int) -> int:
	while pieces[point] != point:
		pieces[point] = pieces[pieces[point]]
		point = pieces[point]
	return point


## Each face counts by its angle at a point. Godot's front faces are clockwise.
static func _add_faces(arrays: Array, points: PackedInt32Array, sums: PackedVector4Array, pieces: Array, edges: Dictionary) -> void:
	var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var corners = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else range(positions.size())
	for corner in corners.size():
		var first: int = corner - corner % 3
		var here: int = corners[corner]
		var next: int = corners[first + (corner + 1) % 3]
		var ahead := (positions[next] - positions[here]).normalized()
		var behind := (positions[corners[first + (corner + 2) % 3]] - positions[here]).normalized()
		var normal := behind.cross(ahead).normalized()
		if normal:
			sums[points[here]] += Vector4(normal.x, normal.y, normal.z, 1.0) * ahead.angle_to(behind)
		var edge := Vector2i(points[here], points[next])
		edges[edge] = edges.get(edge, 0) + 1
		pieces[_piece_of(pieces, edge.x)] = _piece_of(pieces, edge.y)


static func _stored(arrays: Array, points: PackedInt32Array, sums: PackedVector4Array, pieces: Array, open: Dictionary) -> PackedFloat32Array:
	var stored := PackedFloat32Array()
	var tangents: PackedFloat32Array = arrays[Mesh.ARRAY_TANGENT]
	for vertex in points.size():
		var sum := sums[points[vertex]]
		var outward := Vector3(sum.x, sum.y, sum.z)
		var welded := outward.normalized() * minf(sum.w / maxf(outward.length(), 1e-9), LONGEST)
		var normal: Vector3 = arrays[Mesh.ARRAY_NORMAL][vertex]
		var tangent := Vector3(tangents[4 * vertex], tangents[4 * vertex + 1], tangents[4 * vertex + 2]).slide(normal).normalized()
		var bitangent := normal.cross(tangent) * tangents[4 * vertex + 3]
		var mark := -MARK if open.has(_piece_of(pieces, points[vertex])) else MARK
		stored.append_array([welded.dot(tangent), welded.dot(bitangent), welded.dot(normal), mark])
	return stored
