package spelling

import (
	"strings"
	"testing"
)

func TestIsTypo(t *testing.T) {
	for want, pairs := range map[bool]string{
		true:  "web:webb web:wbe web:wb my-app:myapp web:Web shop-frontend:shop-fromtend nginx:ngnix",
		false: "web:web web-a:web-b api-v1:api-v2 api:app user:users db:dbx web:web2 cart:card web:webapp :a",
	} {
		for pair := range strings.FieldsSeq(pairs) {
			a, b, _ := strings.Cut(pair, ":")
			if IsTypo(a, b) != want || IsTypo(b, a) != want {
				t.Errorf("%s: want %t", pair, want)
			}
		}
	}
}
