using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Inkcel.{{space}}
{
    /// <summary>
    /// Keeps the outlines of a model from tearing at hard edges and seams. Select the model and choose the menu item.
    /// All vertices at one place get one normal, which takes the third and fourth sets of texture coordinates.
    /// </summary>
    public class WeldNormals : AssetPostprocessor
    {
        const string Request = "inkcel-weld";
        // Marks a vertex as welded, and by its sign as part of a closed piece.
        const float Mark = 2048;
        // At a sharper corner the outline would grow a spike.
        const float Longest = 2;

        [MenuItem({{menu}})]
        static void WeldSelection()
        {
            foreach (var path in Selection.assetGUIDs.Select(guid => AssetDatabase.GUIDToAssetPath(guid)))
            {
                var importer = AssetImporter.GetAtPath(path) as ModelImporter;
                if (importer == null || importer.userData.Contains(Request)) continue;
                importer.userData += Request;
                importer.SaveAndReimport();
            }
        }

        void OnPostprocessModel(GameObject root)
        {
            if (!assetImporter.userData.Contains(Request)) return;
            var rigid = root.GetComponentsInChildren<MeshFilter>(true).Select(filter => filter.sharedMesh);
            var skinned = root.GetComponentsInChildren<SkinnedMeshRenderer>(true).Select(skin => skin.sharedMesh);
            foreach (var mesh in rigid.Concat(skinned).Where(own => own != null).Distinct()) Weld(mesh);
        }

        static int PieceOf(int[] pieces, int place)
        {
            while (pieces[place] != place) place = pieces[place] = pieces[pieces[place]];
            return place;
        }

        // Vector3.normalized gives zero for the short sides of a small mesh.
        static Vector3 Unit(Vector3 vector)
        {
            return vector.magnitude > 0 ? vector / vector.magnitude : Vector3.zero;
        }

        public static void Weld(Mesh mesh)
        {
            if (mesh.normals.Length == 0) mesh.RecalculateNormals();
            var positions = mesh.vertices;
            var normals = mesh.normals;
            var cell = Mathf.Max(mesh.bounds.size.magnitude, 1e-20f) / 1048576;
            var numbers = new Dictionary<Vector3Int, int>();
            var places = new int[positions.Length];
            for (var vertex = 0; vertex < positions.Length; vertex++)
            {
                var key = Vector3Int.RoundToInt((positions[vertex] - mesh.bounds.min) / cell);
                if (!numbers.ContainsKey(key)) numbers.Add(key, numbers.Count);
                places[vertex] = numbers[key];
            }

            var sums = new Vector3[numbers.Count];
            var angles = new float[numbers.Count];
            var pieces = Enumerable.Range(0, numbers.Count).ToArray();
            // On a closed piece each edge is walked once each way, which leaves 0 here.
            var edges = new Dictionary<Vector2Int, int>();
            var corners = mesh.triangles;
            for (var corner = 0; corner < corners.Length; corner++)
            {
                var first = corner - corner % 3;
                int here = corners[corner], next = corners[first + (corner + 1) % 3], last = corners[first + (corner + 2) % 3];
                Vector3 ahead = Unit(positions[next] - positions[here]), behind = Unit(positions[last] - positions[here]);
                int start = places[here], end = places[next];
                // Each face counts by its angle here.
                var normal = Unit(Vector3.Cross(ahead, behind));
                var angle = Vector3.Angle(ahead, behind) * normal.magnitude;
                sums[start] += normal * angle;
                angles[start] += angle;
                var edge = new Vector2Int(Mathf.Min(start, end), Mathf.Max(start, end));
                int walks;
                edges.TryGetValue(edge, out walks);
                edges[edge] = walks + System.Math.Sign(end - start);
                pieces[PieceOf(pieces, start)] = PieceOf(pieces, end);
            }
            var open = new HashSet<int>(edges.Where(edge => edge.Value != 0).Select(edge => PieceOf(pieces, edge.Key.x)));

            var tangents = mesh.tangents.Length > 0 ? mesh.tangents : new Vector4[positions.Length];
            var across = new List<Vector2>();
            var along = new List<Vector2>();
            for (var vertex = 0; vertex < positions.Length; vertex++)
            {
                var place = places[vertex];
                var welded = Unit(sums[place]) * Mathf.Min(angles[place] / Mathf.Max(sums[place].magnitude, 1e-9f), Longest);
                Vector3 normal = normals[vertex], tangent = tangents[vertex];
                Vector3.OrthoNormalize(ref normal, ref tangent);
                var sign = tangents[vertex].w < 0 ? -1 : 1;
                tangents[vertex] = new Vector4(tangent.x, tangent.y, tangent.z, sign);
                across.Add(new Vector2(Vector3.Dot(welded, tangent), sign * Vector3.Dot(welded, Vector3.Cross(normal, tangent))));
                along.Add(new Vector2(Vector3.Dot(welded, normal), open.Contains(PieceOf(pieces, place)) ? -Mark : Mark));
            }
            mesh.tangents = tangents;
            mesh.SetUVs(2, across);
            mesh.SetUVs(3, along);
        }
    }
}
