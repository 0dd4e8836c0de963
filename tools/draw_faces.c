/* Writes a data set of synthetic faces: a folder of PGM files per person. */
#include "synthetic_faces.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WIDTH = 92, HEIGHT = 112, PEOPLE = 40, PHOTOS = 10, MOST = 100000 };

static const char notice[] =
    "These faces are synthetic. facespace's draw_faces drew them, and they show no real person.\n"
    "Accuracy on them says nothing about accuracy on photographs.\n";

static void require(bool succeeded, const char *name)
{
    if (succeeded)
        return;
    fprintf(stderr, "draw_faces: %s: %s\n", name, strerror(errno));
    exit(1);
}

static void make_folder(const char *path)
{
    require(mkdir(path, 0777) == 0 || errno == EEXIST, path);
}

static void write_file(const char *path, const char *mode, const char *text, const uint8_t *pixels)
{
    FILE *file = fopen(path, mode);
    require(file && fputs(text, file) >= 0 &&
                (!pixels || fwrite(pixels, WIDTH, HEIGHT, file) == HEIGHT) && fclose(file) == 0,
            path);
}

/* An earlier drawing may be drawn over, but someone else's README is never replaced. */
static void write_notice(void)
{
    char found[sizeof notice] = "";
    FILE *file = fopen("README", "r");
    if (file) {
        found[fread(found, 1, sizeof found - 1, file)] = '\0';
        fclose(file);
    }
    if (strcmp(found, notice) != 0)
        write_file("README", "wx", notice, NULL);
}

static void draw_person(size_t person, size_t photos)
{
    char path[64], header[64];
    snprintf(header, sizeof header, "P5\n# synthetic\n%d %d\n255\n", WIDTH, HEIGHT);
    snprintf(path, sizeof path, "synthetic%02zu", person + 1);
    make_folder(path);
    for (size_t photo = 0; photo < photos; photo++) {
        uint8_t pixels[WIDTH * HEIGHT];
        synthetic_face(person, photo, WIDTH, HEIGHT, 0, pixels);
        snprintf(path, sizeof path, "synthetic%02zu/%zu.pgm", person + 1, photo + 1);
        write_file(path, "wb", header, pixels);
    }
}

/* 0 unless the text is a number from 1 to MOST. */
static size_t parse_count(const char *text)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    return *end || count > MOST ? 0 : count;
}

int main(int argc, char **argv)
{
    size_t people = argc == 4 ? parse_count(argv[2]) : PEOPLE;
    size_t photos = argc == 4 ? parse_count(argv[3]) : PHOTOS;
    if ((argc != 2 && argc != 4) || argv[1][0] == '-' || !people || !photos) {
        fprintf(stderr,
                "usage: draw_faces FOLDER [PEOPLE PHOTOS]\n"
                "Draws synthetic faces: by default %d people with %d photos each, at most %d.\n",
                PEOPLE, PHOTOS, MOST);
        return 2;
    }
    make_folder(argv[1]);
    require(chdir(argv[1]) == 0, argv[1]);
    write_notice();
    for (size_t person = 0; person < people; person++)
        draw_person(person, photos);
    return 0;
}
