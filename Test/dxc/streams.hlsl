// dxc: -T gs_6_0
struct Particle { float4 position : SV_Position; float age : AGE; };
struct Death { float when : WHEN; };

void emit(inout PointStream<Particle> stream, Particle particle) { stream.Append(particle); }

[maxvertexcount(3)]
void main(point Particle one[1], inout PointStream<Particle> drawn, inout PointStream<Particle> kept,
          inout PointStream<Death> deaths) {
    emit(drawn, one[0]);
    emit(kept, one[0]);
    Death death = { one[0].age };
    deaths.Append(death);
    deaths.RestartStrip();
}
// has: OpCapability GeometryStreams
// has: OpEmitStreamVertex %uint_0
// has: OpEmitStreamVertex %uint_1
// has: OpEmitStreamVertex %uint_2
// has: OpDecorate %out_var_WHEN Stream 2
// lacks: OpEndPrimitive
