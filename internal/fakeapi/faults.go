package fakeapi

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Where limits a fault to the requests whose URI holds a text.
func Where(text string, fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if strings.Contains(r.URL.RequestURI(), text) {
			fault(w, r, pass)
		} else {
			pass.ServeHTTP(w, r)
		}
	}
}

// Times limits a fault to its first few requests.
func Times(count int32, fault Fault) Fault {
	var seen atomic.Int32
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if seen.Add(1) <= count {
			fault(w, r, pass)
		} else {
			pass.ServeHTTP(w, r)
		}
	}
}

// Both passes what gets through the first fault on to the second.
func Both(first, second Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		first(w, r, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { second(w, r, pass) }))
	}
}

// Refuse answers with a Status.
func Refuse(code int) Fault { return StatusAs(code, code) }

// StatusAs answers with a Status of one code, in a response of another.
func StatusAs(code, responseCode int) Fault {
	status := apierrors.NewGenericServerResponse(code, "get", schema.GroupResource{}, "", "", 0, false).ErrStatus
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	if code == http.StatusGone {
		status.Reason = metav1.StatusReasonExpired
	}
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		respond(w, r, responseCode, status.DeepCopy())
	}
}

// Say answers with any body.
func Say(code int, contentType, body string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// Delay answers late.
func Delay(delay time.Duration) Fault {
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		select {
		case <-time.After(delay):
			pass.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

// Drop closes the connection without an answer.
func Drop(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// Halve sends the first half of the answer as if it were all.
func Halve(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	whole := httptest.NewRecorder()
	pass.ServeHTTP(whole, r)
	w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
	_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
}

// OnlyJSON answers as a server that has no protobuf.
func OnlyJSON(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	r.Header.Set("Accept", "application/json")
	pass.ServeHTTP(w, r)
}
