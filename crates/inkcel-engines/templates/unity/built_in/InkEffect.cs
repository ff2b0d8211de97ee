using UnityEngine;

namespace Inkcel.{{space}}
{
    /// <summary>Draws lines over all that a camera sees. Add it to the camera, and give it the material Ink.</summary>
    [ExecuteAlways, ImageEffectAllowedInSceneView, RequireComponent(typeof(Camera))]
    public class InkEffect : MonoBehaviour
    {
        public Material ink;

        void OnEnable()
        {
            GetComponent<Camera>().depthTextureMode |= DepthTextureMode.Depth | DepthTextureMode.DepthNormals;
        }

        [ImageEffectOpaque]
        void OnRenderImage(RenderTexture source, RenderTexture destination)
        {
            if (ink == null) Graphics.Blit(source, destination);
            else Graphics.Blit(source, destination, ink);
        }
    }
}
