package mask

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestHidesCredentials(t *testing.T) {
	// The keys are joined here so that no scanner takes this file for a leak.
	long := strings.Repeat("a1B2", 9)
	for _, c := range [][2]string{
		{"for postgres://shop:hunter2@db.example.com:5432/shop", "for postgres://shop:***@db.example.com:5432/shop"},
		{"+ vault login hunter2", "+ vault login ***"},
		{"exec: vault operator unseal hunter2 failed", "exec: vault operator unseal *** failed"},
		{"Command '['vault', 'login', 'hunter2']' failed", "Command '['vault', 'login', '***']' failed"},
		{"+ htpasswd -b /etc/users shop hunter2", "+ htpasswd *** /etc/users *** ***"},
		{"+ rabbitmqctl add_user shop 'hunter 2' && run", "+ rabbitmqctl add_user *** '***' && run"},
		{"+ mc alias set s3 http://minio:9000 shop hunter2", "+ mc alias set *** http://minio:9000 *** ***"},
		{"echo -n hunter2 | docker login --password-stdin", "echo -n *** | docker login --password-stdin"},
		{"smbclient -U shop%hunter2 //files/a", "smbclient -U shop%*** //files/a"},
		{`<add key="DbPassword" value="hunter2"/>`, `<add key="DbPassword" value="***"/>`},
		{"kinit shop <<< hunter2", "kinit shop <<< ***"},
		{"kubectl create --from-literal=a=hunter2", "kubectl create --from-literal=a=***"},
		{"ACL SETUSER shop on >hunter2 ~*", "ACL SETUSER shop on >*** ~*"},
		{"bindpw=hunter2", "bindpw=***"},
		{"GITHUB_PAT=hunter2", "GITHUB_PAT=***"},
		{"https://api.telegram.org/bot12:hunter2/send", "https://api.telegram.org/bot12:***/send"},
		{"redis://:hunter2@cache:6379", "redis://:***@cache:6379"},
		{"amqp://shop:p@ss/w:rd@mq/ refused", "amqp://shop:***@mq/ refused"},
		{"smtp://me@example.com:hunter2@mail", "smtp://me@example.com:***@mail"},
		{"https://" + long + "@git.example.com/a", "https://***@git.example.com/a"},
		{"open shop:hunter2@tcp(db:3306)/shop", "open shop:***@tcp(db:3306)/shop"},
		{"jdbc:oracle:thin:shop/hunter2@db:1521", "jdbc:oracle:thin:shop/***@db:1521"},
		{`Get "http://10.0.0.1:80/ready?k=hunter2&b=1": EOF`, `Get "http://10.0.0.1:80/ready?***": EOF`},
		{"GET /ready?k=hunter2: refused", "GET /ready?***: refused"},
		{"https://hooks.slack.com/services/T0/B0/hunter2 404", "https://hooks.slack.com/services/*** 404"},
		{"Authorization: Bearer hunter", "Authorization: Bearer ***"},
		{"sent Basic c2hvcDpodW50ZXIy to db", "sent Basic *** to db"},
		{`{"authorization":"ApiKey aHVudGVyMg=="}`, `{"authorization":"***"}`},
		{"Cookie: sid=hunter2; a=b", "Cookie: ***"},
		{"host=db password=hunter2 user=shop", "host=db password=*** user=shop"},
		{`invalid environment variable "X=hunter 2\x00": no`, `invalid environment variable "X=***`},
		{`{"jwtKey":"s3cr3tsigning","topologyKey":"hostname"}`, `{"jwtKey":"***","topologyKey":"hostname"}`},
		{"'stripe_key': 'hunter2Abc' StripeKey:rk9f8e7d6c", "'stripe_key': '***' StripeKey:***"},
		{"Server=db;Pwd=hunter2;", "Server=db;Pwd=***;"},
		{"PGPASSWORD='hunter 2' psql", "PGPASSWORD='***' psql"},
		{"DB_PASS=hunter2 AWS_SECRET_ACCESS_KEY=a/b+c", "DB_PASS=*** AWS_SECRET_ACCESS_KEY=***"},
		{`{"user":"shop","password":"hun\"ter 2","a":1}`, `{"user":"shop","password":"***","a":1}`},
		{`body {\"apiKey\":\"hunter2\"}`, `body {\"apiKey\":\"***\"}`},
		{`{"name":"DB_PASSWORD","value":"hunter2"}`, `{"name":"DB_PASSWORD","value":"***"}`},
		{"{'client_secret': 'hunter2'}", "{'client_secret': '***'}"},
		{`{:password=>"hunter2"}`, `{:password=>"***"}`},
		{"{User:shop Password:hunter2 Host:db}", "{User:shop Password:*** Host:db}"},
		{"invalid token: hunter2", "invalid token: ***"},
		{"sent Bearer opensesame", "sent Bearer ***"},
		{"login with password hunter2 failed", "login with password *** failed"},
		{"API key 'a1b2c3d4' is revoked", "API key '***' is revoked"},
		{"X-Api-Key: hunter2", "X-Api-Key: ***"},
		{"<password>hunter2</password>", "<password>***</password>"},
		{"CREATE USER shop WITH PASSWORD 'hunter2'", "CREATE USER shop WITH PASSWORD '***'"},
		{"[app --db-password hunter2 --port 80]", "[app --db-password *** --port 80]"},
		{"curl -u elastic:hunter2 https://es", "curl -u elastic:*** https://es"},
		{"mysqladmin ping -uroot -phunter2", "mysqladmin ping -uroot -p***"},
		{"redis-cli -h cache -a hunter2 ping", "redis-cli -h cache -a *** ping"},
		{"got eyJ" + long + ".eyJ" + long + "." + long + " back", "got *** back"},
		{"id AKIA" + strings.Repeat("A1", 8), "id ***"},
		{"use ghp_" + long, "use ***"},
		{`>>> 'requirepass "hunter" "--appendonly"'`, `>>> 'requirepass "***" "--appendonly"'`},
		{"masterauth hunter", "masterauth ***"},
		{"dbPass=hunter DB_PASSWORD_PROD=other", "dbPass=*** DB_PASSWORD_PROD=***"},
		{"password=correct horse battery user=shop", "password=*** user=shop"},
		{"login with pw=hunter failed: timeout", "login with pw=*** failed: timeout"},
		{`Config { password: Some("hunter"), host: "db" }`, `Config { password: ***, host: "db" }`},
		{"Client(basic_auth=('shop', 'hunter'), port=1)", "Client(basic_auth=***, port=1)"},
		{"HTTPBasicAuth('shop', 'hunter') failed", "HTTPBasicAuth*** failed"},
		{"dial shop:hunter@db:5432 refused", "dial shop:***@db:5432 refused"},
		{`{"dsn":"postgres:\/\/shop:hunter@db\/a"}`, `{"dsn":"postgres:\/\/shop:***@db\/a"}`},
		{"+ curl -sku shop:hunter https://es", "+ curl -sku shop:*** https://es"},
		{"['curl', '-u', 'shop:hunter', 'https://es']", "['curl', '-u', 'shop:***', 'https://es']"},
		{"['app', '--token', 'hunter', '-p', 'other']", "['app', '--token', '***', '-p', '***']"},
		{"ldapsearch -w 'hun ter' -p 389", "ldapsearch -w '***' -p 389"},
		{"Authorization: Token hunter", "Authorization: Token ***"},
		{"the password for user shop is hunter", "the password for user shop is ***"},
		{"wrong password for user 'shop': 'hunter'", "wrong password for user 'shop': '***'"},
		{`invalid value "hunter" for flag -db-password: short`, `invalid value "***" for flag -db-password: ***`},
		{"assigning DB_TOKEN to Port: converting 'hunter' to", "assigning DB_TOKEN to ***: converting '***' to"},
		{"ERR unknown command 'AUTH', with args: 'hunter'", "ERR unknown command 'AUTH', with args: '***'"},
		{"ALTER USER shop IDENTIFIED BY 'hunter'", "ALTER USER shop IDENTIFIED BY '***'"},
		{`<property name="password" value="hunter"/>`, `<property name="password" value="***"/>`},
		{"DB_PASSWORD\n  not permitted [input_value='hunter']", "DB_PASSWORD\n  not permitted [input_value='***']"},
		{"Incorrect API key provided: hunter. See", "Incorrect API key provided: ***. See"},
		{"x-api-key hunter", "x-api-key ***"},
		{"client secret is hun-ter-1", "client secret is ***"},
		{"Password=hun ter;Encrypt=true", "Password=***;Encrypt=true"},
		{"change_password shop hunter", "change_password ***"},
		{"amqp://shop:hun ter@mq", "amqp://shop:***@mq"},
		{"https://hunter@git.example/a", "https://***@git.example/a"},
		{"auth failed for shop:hunter", "auth failed for shop:***"},
		{"generated password:\nhunter\nstarting", "generated password:\n***\nstarting"},
		{`parse "amqp://shop:hun/ter@mq": invalid port ":hun"`, `parse "amqp://shop:***@mq": invalid port ":***"`},
		{`parse "amqp://shop:hunter": invalid port ":hunter"`, `parse "amqp://shop:***": invalid port ":***"`},
		{"hunter was refused, as PASS=hunter", "*** was refused, as PASS=***"},
		{"password=elastic for elasticsearch", "password=*** for elasticsearch"},
		{`spec.nodeSets: Invalid value: []v1.NodeSet{v1.NodeSet{Name:"}", X:"hunter"}}: needs a master`,
			"spec.nodeSets: Invalid value: ***: needs a master"},
		{`spec: Invalid value: [{"name":"a","x":"hunt`, "spec: Invalid value: ***"},
		{`env[0].value: Invalid value: "hunter": too long`, `env[0].value: Invalid value: "***": too long`},
		{`cannot apply {"env":[{"name":"A","value":"hunter"}]}: no`, `cannot apply {"env":***}: no`},
		{"-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA", "-----BEGIN RSA PRIVATE KEY-----***-----END RSA"},
		{"-----BEGIN PRIVATE KEY-----\nabc\ncut off", "-----BEGIN PRIVATE KEY-----***"},
	} {
		got := Text(c[0])
		if got != c[1] {
			t.Errorf("Text(%q)\n got %q\nwant %q", c[0], got, c[1])
		}
		if again := Text(got); again != got {
			t.Errorf("masking %q again gives %q", got, again)
		}
	}
}

func TestKeepsWhatExplains(t *testing.T) {
	for _, text := range []string{
		`MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found`,
		"couldn't find key PASSWORD in Secret shop/db",
		"references non-existent secret key: tls.crt",
		`FATAL: password authentication failed for user "shop"`,
		"Access denied for user 'shop'@'10.1.0.4' (using password: YES)",
		"failed to fetch anonymous token: unexpected status: 401 Unauthorized",
		"failed to fetch token: serviceaccounts \"web\" not found",
		"pull access denied: no basic auth credentials",
		"bearer authentication failed: token expired",
		"Basic authentication is required",
		"Error while reading basic auth middleware",
		"Keycloak login page unreachable, and could not unlock mutex",
		"vault login failed: permission denied",
		"cannot login to db:5432, could not authenticate with ldap.shop",
		"secretName=web-tls token_file=/run/token automountServiceAccountToken=false",
		"DB_PASSWORD: unbound variable",
		"KeyError: 'DB_PASSWORD'",
		"http://api:8080/users/a@example.com",
		"docker-pullable://app:1@sha256:0123",
		"Is the server running on that host and accepting TCP/IP connections?",
		"0/3 nodes are available: 3 node(s) had untolerated taint {key: value}",
		"bypass=1 compass: north",
		`secret "db" not found`,
		"key s3 not found in secure settings secret keystore",
		`resource "external": url secret key is not in secret external`,
		"couldn't get secret shop/db: failed to sync secret cache: timed out waiting for the condition",
		"references non-existent secret key: admin-user",
		"Unable to retrieve some image pull secrets (registry); attempting to pull the image may not succeed.",
		`MountVolume.SetUp failed for volume "default-token-x2x4q" : object "shop"/"ca" not registered`,
		"dial tcp auth:8080: connect: connection refused",
		`Get "http://token-api.shop.svc:80/token": lookup token-api on 10.96.0.10:53: no such host`,
		`Back-off pulling image "registry.example/auth:1.2.3"`,
		"open /var/run/secrets/token: permission denied",
		"getting credentials: exec: executable aws not found",
		"Could not resolve placeholder 'DB_PASSWORD' in value \"${DB_PASSWORD}\"",
		"missing variables: ['DB_PASSWORD', 'DB_HOST']",
		"BadCredentialsException: Realm corp is down",
		"keystore password was incorrect",
		`spec.version: Invalid value: "9.9": Unsupported version`,
		"mkdir -p /data/db; nc -w 2 db 5432",
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func TestHidesWhatAnotherTextGaveAway(t *testing.T) {
	secrets := Find("+ DB_PASSWORD=hunter%402")
	if got := secrets.Hide("+ login shop hunter@2: refused"); got != "+ login shop ***: refused" {
		t.Errorf("got %q", got)
	}
}

// Random texts reach the edges: a name at the very end, an open quote, an empty value.
func TestAnyTextCanBeMasked(t *testing.T) {
	parts := []string{
		"password", "DB_TOKEN", "key", "secret", "value", " ", " ", "\n", "=", ":", `"`, "'", `\`, "(", "}", "[", ",",
		"x1", "-p", "-u", "@", "://", "?", ">", "</", "Invalid value: ", "env:", "é",
		"vault login ", "echo ", "|",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		if got := (Secrets{}).HideInLog("+ run " + text.String()); !utf8.ValidString(got) {
			t.Fatalf("HideInLog gives %q", got)
		}
		got := Text(text.String() + "\n\nAPI_PASSWORD=hunter")
		if strings.Contains(got, "hunter") || !strings.Contains(got, Hidden) || !utf8.ValidString(Text(text.String())) {
			t.Fatalf("Text(%q) = %q", text.String(), got)
		}
	}
}

func TestALogLineShowsOnlyHarmlessValues(t *testing.T) {
	for line, want := range map[string]string{
		"usuario inválido: contraseña=hunter port=5432": "usuario inválido: contraseña=*** port=5432",
		"Server=db;Kennwort=hunter;Database=shop":       "Server=db;Kennwort=***;Database=shop",
		`config {"host":"db","密码":"hun ter","tries":3}`: `config {"host":"db","密码":"***","tries":3}`,
		"conf=Config(senha='hunter', user='shop')":      "conf=Config(senha='***', user='shop')",
		`failed err="bad пароль=hunter" took=1.5s`:      `failed err="bad пароль=***" took=1.5s`,
		"+ MDP=12345678": "+ MDP=***",
		"+ provision --now hunter /etc/app.conf 3":       "+ provision --now *** /etc/app.conf 3",
		"Command '['seed', 'hunter']' returned 1":        "Command '['seed', '***']' returned 1",
		"Command 'seed hunter' returned non-zero status": "Command 'seed ***' returned non-zero status",
		"Error: Command failed: seed hunter":             "Error: Command failed: seed ***",
		"+ nc -z db 5432":                                "",
		"host=db user=shop dbname=orders retry=true":     "",
		"cannot reach peer=10.1.0.4:5432":                "",
		"rpc error: code = Unavailable desc = no":        "",
	} {
		if got := (Secrets{}).HideInLog(line); got != cmp.Or(want, line) {
			t.Errorf("%q gives %q", line, got)
		}
	}
}
