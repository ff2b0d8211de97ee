// {{what}} of "{{name}}", from inkcel. Throughout, h is (N.L + 1) / 2.
shader_type spatial;
render_mode {{modes}};

#include "library.gdshaderinc"

{{uniforms}}

{{look}}

{{defines}}
#include "stages.gdshaderinc"
