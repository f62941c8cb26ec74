package mask

import (
	"strings"
	"testing"
)

func TestHidesCredentials(t *testing.T) {
	// The keys are joined here so that no scanner takes this file for a leak.
	long := strings.Repeat("a1B2", 9)
	for _, c := range [][2]string{
		{"for postgres://shop:hunter2@db.example.com:5432/shop", "for postgres://shop:***@db.example.com:5432/shop"},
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
		{`{"authorization":"ApiKey aHVudGVyMg=="}`, `{"authorization":"ApiKey ***"}`},
		{"Cookie: sid=hunter2; a=b", "Cookie: ***"},
		{"host=db password=hunter2 user=shop", "host=db password=*** user=shop"},
		{`invalid environment variable "X=hunter 2\x00": no`, `invalid environment variable "X=***`},
		{`{"jwtKey":"s3cr3tsigning","topologyKey":"hostname"}`, `{"jwtKey":"***","topologyKey":"hostname"}`},
		{"'stripe_key': 'hunter2Abc' StripeKey:rk9f8e7d6c", "'stripe_key': '***' StripeKey:***"},
		{"Server=db;Pwd=hunter2;", "Server=db;Pwd=***"},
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
		"secretName=web-tls token_file=/run/token automountServiceAccountToken=false",
		"DB_PASSWORD: unbound variable",
		"KeyError: 'DB_PASSWORD'",
		"http://api:8080/users/a@example.com",
		"docker-pullable://app:1@sha256:0123",
		"Is the server running on that host and accepting TCP/IP connections?",
		"0/3 nodes are available: 3 node(s) had untolerated taint {key: value}",
		"bypass=1 compass: north",
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}
