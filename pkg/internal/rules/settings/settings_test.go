package settings

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestToldPorts(t *testing.T) {
	variable := func(name, value string) corev1.Container {
		return corev1.Container{Env: []corev1.EnvVar{{Name: name, Value: value}}}
	}
	arguments := func(all ...string) corev1.Container { return corev1.Container{Args: all} }
	tests := []struct {
		container corev1.Container
		want      []int32
	}{
		{arguments("--port", "7080"), []int32{7080}},
		{variable("JAVA_OPTS", "-Xmx1g -Dserver.port=9090 -Ddb.port=5432"), []int32{9090}},
		{arguments("--web.listen-address=:9100", "--grpc=7070"), []int32{7070, 9100}},
		{arguments("sh", "-c", "exec gunicorn -b 0.0.0.0:8000 app"), []int32{8000}},
		{arguments("--upstream=db:5432", "--listen=127.0.0.1:80", "--workers", "80"), nil},
		{variable("PORT", "3000"), []int32{3000}},
		{variable("ASPNETCORE_URLS", "http://+:8080"), []int32{8080}},
		{variable("MANAGEMENT_SERVER_PORT", "8081"), []int32{8081}},
		{variable("DB_PORT", "5432"), nil},
		{variable("PIN", "1234"), nil},
		{variable("SUPPORT_PIN", "1234"), nil},
		{variable("SERVER_PASSWORD", "1234"), nil},
	}
	for _, test := range tests {
		if got, _ := Ports(&test.container); !slices.Equal(got, test.want) {
			t.Errorf("%v %v: got %v, want %v", test.container.Args, test.container.Env, got, test.want)
		}
	}
}

func TestUpkeepPortsAreToldByTheirName(t *testing.T) {
	all, upkeep := Ports(&corev1.Container{Args: []string{"--port=80", "--metrics-port=9090"}})
	if !slices.Equal(all, []int32{80, 9090}) || !slices.Equal(upkeep, []int32{9090}) {
		t.Errorf("got %v, and %v for upkeep", all, upkeep)
	}
}

func TestHeap(t *testing.T) {
	for options, want := range map[string]int64{
		"-Xms1g -Xmx2g": 2 << 30, "-Xms512m": 512 << 20, "-Xmx1g -Xmx64M": 64 << 20, "-Xmx": 0, "-server": 0,
	} {
		got := Heap(&corev1.Container{Env: []corev1.EnvVar{{Name: "ES_JAVA_OPTS", Value: options}}})
		if got != want {
			t.Errorf("%s: got %d, want %d", options, got, want)
		}
	}
}
